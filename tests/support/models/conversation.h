#pragma once

#include "app/agents/providers/model_client.h"
#include "tests/support/models/fake_model_server.h"

namespace belay::test {

/// Adds a row for each API to a data-driven test; `currentApi` reads it.
void addApiRows();
ModelApi currentApi();

/// Plays the engine's part towards a ModelClient: it keeps the history and records what each call emits.
class Conversation
{
public:
    explicit Conversation(ProviderConfig config, const QProcessEnvironment& environment = {});

    void say(const QString& text);
    /// Makes one model call and waits for it. A reply joins the history, with `toolResult` for each of its calls.
    Result<ModelReply> next(const QString& toolResult = "ok");

    ProviderConfig provider;
    ModelClient client;
    ModelRequest request; ///< Starts with a system prompt, the tool `run_sql` and a question.
    QString streamed;     ///< In the latest attempt.
    QStringList notices;  ///< Of the latest call's retries.
};

} // namespace belay::test
