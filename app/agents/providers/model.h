#pragma once

#include "app/config/provider_config.h"
#include "models/records/message.h"
#include "models/records/session.h"

#include <QList>
#include <QObject>

#include <optional>

namespace belay {

/// An agent's part in its session. A real model is told of it in the system prompt; the offline model reads it here.
struct Speaker
{
    QString agent;
    QStringList crew; ///< Empty unless it is one of a crew.
    SecretRole secret;
};

/// Whose schemas are sent in their plainest form: see tool_schema.h. `Flat` is all, with each list as JSON text.
enum class Plainness { None, Foreign, All, Flat };

constexpr auto enumNames(Plainness /*tag*/)
{
    return std::array{"none", "foreign", "all", "flat"};
}

/// How a request departs from the usual form, because its provider has refused that.
struct Compromises
{
    bool withoutReasoning = false;
    bool shortCallIds = false;      ///< Nine letters and digits.
    bool standInSignatures = false; ///< For the calls that Gemini has not signed.
    Plainness plainness = Plainness::None;
};

struct ModelRequest
{
    QString model; ///< "PROVIDER/MODEL".
    QString system;
    QList<ToolSpec> tools; ///< Shared between requests, since copying their schemas costs more than the rest of a step.
    /// The whole conversation without notices: it starts with a user's message, and each assistant message is
    /// followed by one result for each of its calls, in their order. A long tool result may hold only its start,
    /// which `Message::length` shows.
    std::vector<Message> messages;
    QString conversation; ///< The same for every request of one agent, for providers that cache by key.
    Speaker speaker;
    Compromises compromises;
};

/// One request to a model, with its retries. It belongs to the thread that made it and emits nothing before that
/// thread's event loop runs again. Deleting it aborts the request at once.
class ModelCall : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

signals:
    void textArrived(const QString& text);
    /// The text so far is void. `notice` tells the operator what went wrong and when the next attempt starts.
    void retrying(const QString& notice);
    /// The last signal.
    void finished(const belay::Result<belay::ModelReply>& reply);
};

} // namespace belay
