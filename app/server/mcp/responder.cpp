#include "app/server/mcp/responder.h"

#include "app/platform/json_rpc/revisions.h"
#include "app/server/mcp/operator_tools.h"
#include "app/server/mcp/revision_forms.h"
#include "app/server/mcp/tool_watch.h"
#include "models/base/text.h"
#include "models/protocol/coordination_tools.h"

namespace belay::mcp {
namespace {

constexpr std::chrono::seconds signOfLife{10};
/// Longer than clients wait for a reply that was lost.
constexpr std::chrono::minutes longestClientTimeOut{15};

bool needsPerson(const std::optional<Action>& action)
{
    return action && (action->status == ActionStatus::Proposed || isHeld(action->phase) || awaitsToken(action->phase));
}

QString waitingText(const std::optional<Action>& action)
{
    if (!action)
        return "Waiting for its turn, or for an operator.";
    if (action->status == ActionStatus::Proposed)
        return QString("Waiting for an operator to decide %1.").arg(action->id.text);
    return isHeld(action->phase) ? action->note : QString("Running.");
}

} // namespace

Responder::Responder(ClientSetup setup, RpcMessage request, QObject* parent)
    : QObject(parent), m_setup(std::move(setup)), m_request(std::move(request)), m_modern(isModern(m_request))
{
    const QString ownName = clientNameIn(m_request);
    m_guest = guestNamed(ownName.isEmpty() ? m_setup.clientName : ownName);
}

void Responder::start()
{
    if (const std::optional<RpcError> fault = m_modern ? checkModern(m_request) : std::nullopt)
        return fail(*fault);
    const QString& method = m_request.method;
    if (method == "tools/call")
        return callTool();
    if (method == "ping" && !m_modern)
        return succeed(Json::object());
    if (method == "tools/list")
        return listTools();
    if (method == "subscriptions/listen" && m_modern)
        return listen();
    if (method != (m_modern ? "server/discover" : "initialize"))
        return fail({code::methodNotFound, QString("Belay has no method \"%1\".").arg(shortened(method, 80))});
    visit(m_setup.connection, m_guest);
    succeed(m_modern ? discoverResult() : initializeResult(m_request));
}

void Responder::cancel()
{
    if (!m_call)
        return answer({});
    m_call->cancel();
}

void Responder::release()
{
    m_unheard = !m_answered;
    if (m_call)
        m_call->park();
    else if (m_listening)
        succeed({{"_meta", {{meta::subscriptionId, id()}}}});
}

void Responder::hurry()
{
    m_hurried = true;
    if (m_answered || m_listening || (m_call && needsPerson(m_call->action())))
        abort();
}

void Responder::abort()
{
    m_answered && !m_unheard ? deleteLater() : cancel();
}

void Responder::listTools()
{
    ListTools query;
    if (const Json& cursor = member(m_request.params, "cursor"); !cursor.is_null()) {
        bool isNumber = false;
        query.after = stringIn(cursor).toLongLong(&isNumber);
        if (!isNumber)
            return fail({code::invalidParams, "That cursor did not come from Belay."});
    }
    if (m_modern)
        visit(m_setup.connection, m_guest);
    m_setup.connection.query(query, this, [this](Result<Page<ToolSpec>> page) {
        if (!page) {
            const bool isBadCursor = page.error().code == ErrorCode::Invalid;
            return fail({isBadCursor ? code::invalidParams : code::internalError, page.error().message});
        }
        if (m_setup.options.operatorTools && !page->next)
            std::ranges::move(operatorTools(), std::back_inserter(page->items));
        Json result = {{"tools", Json::array()}};
        for (const ToolSpec& tool : page->items)
            result["tools"].push_back(describeTool(tool, m_modern));
        if (page->next)
            result["nextCursor"] = QString::number(*page->next);
        succeed(m_modern ? uncacheable(std::move(result)) : std::move(result));
    });
}

void Responder::callTool()
{
    const QString name = stringIn(member(m_request.params, "name"));
    const Json& given = member(m_request.params, "arguments");
    if (name.isEmpty() || !(given.is_object() || given.is_null()))
        return fail({code::invalidParams, "A call needs a \"name\", and an object as its \"arguments\"."});
    if (m_setup.options.operatorTools && isOperatorTool(name))
        return runOperatorTool(m_setup, name, given, this, [this](Json result) { succeed(std::move(result)); });

    Json passed = given.is_null() ? Json::object() : given;
    // The wait ends first, so that the client gets the card's state, and not "pending".
    const qint64 longestWait = std::max<qint64>(m_setup.options.hold / std::chrono::seconds(1) - 1, 0);
    if (const Json& wait = member(given, "wait_seconds");
        name == getActionTool && wait.is_number() && wait > longestWait)
        passed["wait_seconds"] = longestWait;
    m_call = new GuestCall(m_setup.connection, {m_guest, name, std::move(passed)}, this);
    connect(m_call, &GuestCall::waiting, this, &Responder::follow);
    connect(m_call, &GuestCall::parked, this, &Responder::sayPending);
    connect(m_call, &GuestCall::cancelled, this, [this] { answer({}); });
    connect(m_call, &GuestCall::progressed, this,
            [this](const CallProgress& news) { sendProgress(news.progress, news.total, news.message); });
    connect(m_call, &GuestCall::finished, this, [this](const Result<Json>& result) {
        if (!result && result.error().code == ErrorCode::NotFound)
            return fail({code::invalidParams, result.error().message});
        succeed(result ? *result : textResult(result.error().message, true));
    });

    QTimer::singleShot(m_setup.options.hold, Qt::PreciseTimer, m_call, [this] { m_call->park(); });
    auto* reminder = new QTimer(this);
    connect(reminder, &QTimer::timeout, this, [this] { sendProgress(0, {}, waitingText(m_call->action())); });
    reminder->start(signOfLife);
}

void Responder::listen()
{
    m_listening = true;
    const Json tag = {{meta::subscriptionId, id()}};
    Json granted = Json::object();
    if (member(member(m_request.params, "notifications"), "toolsListChanged") == true) {
        granted["toolsListChanged"] = true;
        connect(new ToolWatch(m_setup.connection, m_guest, this), &ToolWatch::changed, this, [this, tag] {
            emit notified(RpcMessage::notification("notifications/tools/list_changed", {{"_meta", tag}}).toJson());
        });
    }
    emit notified(RpcMessage::notification("notifications/subscriptions/acknowledged",
                                           {{"_meta", tag}, {"notifications", granted}})
                      .toJson());
    if (m_hurried)
        cancel();
}

void Responder::follow(const Action& action, const Json& report)
{
    if (!needsPerson(action))
        return;
    // A proposal is all that this tool was asked for. An orchestrator needs its id to go on.
    if (traitsOf(action.kind).hasRows)
        return succeed(report);
    if (m_hurried)
        return cancel();
    sendProgress(0, {}, waitingText(action));
}

void Responder::sayPending()
{
    const std::optional<Action>& action = m_call->action();
    const Json pending = {{"status", "pending"},
                          {"id", action ? Json(action->id.text) : Json()},
                          {"message",
                           waitingText(action) + " Make the same call again to go on waiting"
                               + (action ? ", or pass this id to get_action" : "") + ". It runs at most once."}};
    m_answered = true;
    emit answered(RpcMessage::success(id(), forRevision(textResult(toText(pending), true), m_modern)).toJson());
    // A client that never got this answer may yet cancel, and its cancellation must still find the call.
    QTimer::singleShot(m_unheard && !m_hurried ? longestClientTimeOut : Milliseconds(0), this, &QObject::deleteLater);
}

void Responder::sendProgress(double progress, std::optional<double> total, const QString& message)
{
    const Json& token = metaIn(m_request.params, meta::progressToken);
    if (m_answered || !(token.is_string() || token.is_number()))
        return;
    // It must rise, though waiting achieves nothing and a tool counts from its own start.
    m_progress = m_progress ? std::max(progress, *m_progress + 0.001) : progress;
    Json params = {{"progressToken", token}, {"progress", *m_progress}};
    if (total)
        params["total"] = *total;
    if (!message.isEmpty())
        params["message"] = message;
    emit notified(RpcMessage::notification("notifications/progress", params).toJson());
}

void Responder::succeed(Json result)
{
    answer(RpcMessage::success(id(), forRevision(std::move(result), m_modern)).toJson());
}

void Responder::fail(const RpcError& error)
{
    answer(RpcMessage::failure(id(), error).toJson());
}

void Responder::answer(const Json& response)
{
    if (!std::exchange(m_answered, true))
        emit answered(response);
    deleteLater();
}

} // namespace belay::mcp
