#include "app/server/mcp/operator_tools.h"

#include "models/base/digest.h"
#include "models/client/guest_call.h"
#include "models/client/replies.h"
#include "models/presentation/team_wording.h"
#include "models/protocol/tool_arguments.h"

#include <QRegularExpression>
#include <QTimer>

namespace belay::mcp {
namespace {

using Finish = std::function<void(Json)>;

using arguments::Argument;
using arguments::ArgumentList;
using arguments::Need;

Argument idArgument(ActionId& id)
{
    const auto read = [&id](const JsonReader& value) {
        id = {stringIn(value.json())};
        if (id.isEmpty())
            arguments::refuse(R"("id" must be an action's id.)");
    };
    return {"id", Need::Required, arguments::typeSchema("string", "The action's id"), read};
}

/// No refusal may quote it, so a value of another type counts as a wrong secret.
Argument secretArgument(const char* name, QString& secret, const char* about)
{
    return {name, Need::Asked, arguments::typeSchema("string", about),
            [&secret](const JsonReader& value) { secret = stringIn(value.json()); }};
}

Argument keyArgument(QString& key)
{
    return secretArgument("operator_key", key, "The token of an operator or an admin");
}

struct ApproveActionTool
{
    static constexpr auto name = "approve_action";
    static constexpr auto description =
        "Approves a proposal, and returns a token that lets execute_action run it once within five minutes.";
    ActionId id;
    QString key;

    ArgumentList arguments() { return {idArgument(id), keyArgument(key)}; }
};

struct ExecuteActionTool
{
    static constexpr auto name = "execute_action";
    static constexpr auto description = "Runs an approved action, if it still does what its preview showed.";
    ActionId id;
    QString token;

    ArgumentList arguments()
    {
        return {idArgument(id), secretArgument("token", token, "What approve_action returned")};
    }
};

struct RejectActionTool
{
    static constexpr auto name = "reject_action";
    static constexpr auto description = "Rejects a proposal.";
    ActionId id;
    QString key;
    QString reason;

    ArgumentList arguments()
    {
        return {idArgument(id), keyArgument(key), {"reason", reason, Need::Optional, "The agent is told this"}};
    }
};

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
        // An approval that is not the last buys no token.
        value.update(action->status == ActionStatus::Proposed ? Json{{"note", TeamWording::needs(*action) + '.'}}
                                                              : extra);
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

template<class Tool, class Run>
void runAs(const Json& given, const Finish& done, const Run& run)
{
    const Result<Tool> tool = arguments::readLeniently<Tool>(given);
    return tool ? run(*tool) : done(textResult(tool.error().message, true));
}

} // namespace

std::vector<ToolSpec> operatorTools()
{
    using arguments::specOf;
    return {specOf<ApproveActionTool>(), specOf<ExecuteActionTool>(), specOf<RejectActionTool>()};
}

bool isOperatorTool(const QString& name)
{
    return name == ApproveActionTool::name || name == ExecuteActionTool::name || name == RejectActionTool::name;
}

void runOperatorTool(const ClientSetup& setup, const QString& name, const Json& arguments, QObject* context,
                     const Finish& done)
{
    if (name == ExecuteActionTool::name) {
        return runAs<ExecuteActionTool>(arguments, done, [&](const ExecuteActionTool& tool) {
            execute(setup, {tool.id, tool.token}, context, done);
        });
    }
    if (name == RejectActionTool::name) {
        return runAs<RejectActionTool>(arguments, done, [&](const RejectActionTool& tool) {
            decideAs(setup, tool.key, RejectAction{tool.id, tool.reason}, context, Json::object(), done);
        });
    }
    runAs<ApproveActionTool>(arguments, done, [&](const ApproveActionTool& tool) {
        const QString token = newSecret();
        decideAs(setup, tool.key, ApproveAction{.id = tool.id, .tokenDigest = digestOf(token.toUtf8())}, context,
                 {{"token", token}}, done);
    });
}

} // namespace belay::mcp
