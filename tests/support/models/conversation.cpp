#include "tests/support/models/conversation.h"

#include "tests/support/testing.h"

namespace belay::test {

void addApiRows()
{
    QTest::addColumn<QString>("api");
    for (const QString& name : allNames<ModelApi>())
        QTest::newRow(qPrintable(name)) << name;
}

ModelApi currentApi()
{
    QFETCH(QString, api);
    return enumNamed<ModelApi>(api).value();
}

Conversation::Conversation(ProviderConfig config, const QProcessEnvironment& environment)
    : provider(std::move(config)), client(environment)
{
    request.model = fakeModel;
    request.system = "You look after a shop.";
    request.tools = {{"run_sql", "Runs a query.", json(R"({"type": "object", "properties": {"sql": {}}})")}};
    request.conversation = "agent_1";
    say("What is low?");
}

void Conversation::say(const QString& text)
{
    request.messages.push_back({.text = text});
}

Result<ModelReply> Conversation::next(const QString& toolResult)
{
    streamed.clear();
    notices.clear();
    std::optional<Result<ModelReply>> outcome;
    const std::unique_ptr<ModelCall> call(client.start(provider, request, nullptr));
    QObject::connect(call.get(), &ModelCall::textArrived, call.get(), [&](const QString& text) { streamed += text; });
    QObject::connect(call.get(), &ModelCall::retrying, call.get(), [&](const QString& notice) {
        streamed.clear();
        notices << notice;
    });
    QObject::connect(call.get(), &ModelCall::finished, call.get(), [&](const auto& reply) { outcome = reply; });
    if (!waitUntil([&] { return outcome.has_value(); }))
        abortTest("The model call did not finish.");
    if (!*outcome)
        return *outcome;

    const ModelReply& reply = **outcome;
    request.messages.push_back({.role = MessageRole::Assistant,
                                .text = reply.text,
                                .toolCalls = reply.toolCalls,
                                .model = request.model,
                                .providerData = must(parseJson(toBytes(reply.providerData)))});
    for (const ToolCall& toolCall : reply.toolCalls) {
        const bool isBroken = !toolCall.problem.isEmpty();
        request.messages.push_back({.role = MessageRole::Tool,
                                    .text = isBroken ? toolCall.problem : toolResult,
                                    .callId = toolCall.id,
                                    .tool = toolCall.name,
                                    .isError = isBroken});
    }
    return reply;
}

} // namespace belay::test
