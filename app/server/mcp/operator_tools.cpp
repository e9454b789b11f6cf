#include "app/server/mcp/operator_tools.h"

#include "models/base/digest.h"
#include "models/client/guest_call.h"
#include "models/client/replies.h"

#include <QRegularExpression>
#include <QTimer>

namespace belay::mcp {
namespace {

using Finish = std::function<void(Json)>;

ToolSpec operatorTool(const char* name, const char* description, const char* secret, const char* aboutSecret)
{
    const auto text = [](const char* about) { return Json{{"type", "string"}, {"description", about}}; };
    return {name,
            description,
            {{"type", "object"},
             {"properties", {{"id", text("The action's id")}, {secret, text(aboutSecret)}}},
             {"required", Json::array({"id", secret})}}};
}

/// Without its rows, which may hold hidden columns.
Json outline(const Action& action)
{
    return {{"id", action.id.text},    {"status", nameOf(action.status)},
            {"action", action.action}, {"summary", action.summary},
            {"note", action.note},     {"replaced_by", encode(action.replacedBy)}};
}

Json structured(const Json& value, bool isError)
{
    Json result = textResult(toText(value), isError);
    result["structuredContent"] = value;
    return result;
}

template<class C>
void decideAs(const ClientSetup& setup, const QString& key, C command, QObject* context, const Json& extra,
              const Finish& done)
{
    static const QRegularExpression tokenForm(R"(\A[!-~]+\z)");
    if (!tokenForm.match(key).hasMatch())
        return done(textResult("\"operator_key\" must be the token of an operator or an admin.", true));
    Result<std::unique_ptr<Connection>> login = setup.login(key);
    if (!login)
        return done(textResult(login.error().message, true));
    Connection* asOperator = login->release();
    asOperator->setParent(context);
    asOperator->send(std::move(command), context, [extra, done](const Result<Action>& action) {
        if (!action)
            return done(textResult(action.error().message, true));
        Json value = outline(*action);
        value.update(extra);
        done(structured(value, false));
    });
}

void execute(const ClientSetup& setup, const ExecuteAction& command, QObject* context, const Finish& done)
{
    setup.connection.send(
        command, context,
        [&witness = setup.witness, hold = setup.options.hold, context, done](const Result<Action>& begun) {
            if (!begun)
                return done(textResult(begun.error().message, true));
            const auto report = [done](const Action& action) {
                done(structured(outline(action), !isOpen(action.status) && action.status != ActionStatus::Executed));
            };
            QTimer::singleShot(hold, context, [report, action = *begun] { report(action); });
            awaitOutcome(witness, begun->id, context,
                         [report, action = *begun](const Result<Action>& ended) { report(ended ? *ended : action); });
        });
}

} // namespace

std::vector<ToolSpec> operatorTools()
{
    constexpr auto aboutKey = "The token of an operator or an admin";
    std::vector<ToolSpec> tools{
        operatorTool(
            "approve_action",
            "Approves a proposal, and returns a token that lets execute_action run it once within five minutes.",
            "operator_key", aboutKey),
        operatorTool("execute_action", "Runs an approved action, if it still does what its preview showed.", "token",
                     "What approve_action returned"),
        operatorTool("reject_action", "Rejects a proposal.", "operator_key", aboutKey)};
    tools.back().inputSchema["properties"]["reason"] = {{"type", "string"}, {"description", "The agent is told this"}};
    return tools;
}

bool isOperatorTool(const QString& name)
{
    return name == "approve_action" || name == "execute_action" || name == "reject_action";
}

void runOperatorTool(const ClientSetup& setup, const QString& name, const Json& arguments, QObject* context,
                     const Finish& done)
{
    const auto text = [&arguments](const char* key) { return stringIn(member(arguments, key)); };
    const ActionId id{text("id")};
    if (id.isEmpty())
        return done(textResult("\"id\" must be an action's id.", true));
    if (name == "execute_action")
        return execute(setup, {id, text("token")}, context, done);
    if (name == "reject_action")
        return decideAs(setup, text("operator_key"), RejectAction{id, text("reason")}, context, Json::object(), done);
    const QString token = newSecret();
    decideAs(setup, text("operator_key"), ApproveAction{.id = id, .tokenDigest = digestOf(token.toUtf8())}, context,
             {{"token", token}}, done);
}

} // namespace belay::mcp
