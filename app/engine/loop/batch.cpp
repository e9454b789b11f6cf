#include "app/engine/loop/batch.h"

#include "app/engine/loop/scheduler.h"
#include "app/engine/rules/choices.h"
#include "app/engine/rules/guests.h"

namespace belay {
namespace {

using Named = std::variant<std::monostate, SessionId, ActionId, DashboardId>;

Named namedBy(const AddRule& command, const Actor& /*actor*/)
{
    return command.rule.sessionId;
}

Named namedBy(const StartSession& command, const Actor& /*actor*/)
{
    return command.requestedId;
}

Named namedBy(const auto& command, [[maybe_unused]] const Actor& actor)
{
    if constexpr (requires { command.id; })
        return command.id;
    else if constexpr (requires { command.guest; })
        return rules::sessionOfGuest(actor.name, command.guest);
    else
        return {};
}

} // namespace

Batch::Batch(const State& live)
{
    m_loaded.below = &live;
    change.records.below = &m_loaded;
}

Result<QString> Batch::loadWorkNamedBy(const CommandInput& request, Store& store)
{
    const Named named =
        std::visit([&request](const auto& given) { return namedBy(given, request.actor); }, request.command);
    if (const auto* session = std::get_if<SessionId>(&named)) {
        if (std::ranges::find(change.erasures, *session) != change.erasures.end())
            return noSuch(*session);
        const Result<> loaded = store.load(*session, m_loaded);
        return loaded ? Result(session->text) : loaded.error();
    }
    if (const auto* action = std::get_if<ActionId>(&named)) {
        const bool isErasure = std::holds_alternative<EraseAction>(request.command);
        if (const Result<> loaded = isErasure ? store.loadTiedTo(*action, m_loaded) : store.load(*action, m_loaded);
            !loaded)
            return loaded.error();
        if (const Result<> loaded = loadUndoneBy(*action, store); !loaded)
            return loaded.error();
        if (const ActionRecord* record = change.records.find(*action))
            return workOf(record->action);
    }
    if (const auto* dashboard = std::get_if<DashboardId>(&named)) {
        if (const Result<> loaded = store.load(*dashboard, m_loaded); !loaded)
            return loaded.error();
    }
    return QString();
}

Result<> Batch::loadActionsBehind(const Input& input, Store& store)
{
    if (const auto* request = std::get_if<CommandInput>(&input); request && request->proposal)
        return store.load(request->proposal->likeness, m_loaded);
    if (const auto* call = std::get_if<CallPreviewed>(&input)) {
        return call->terms.undoes.isEmpty() ? store.load(call->proposal.likeness, m_loaded)
                                            : store.load(call->terms.undoes, m_loaded);
    }
    if (const auto* answered = std::get_if<ModelAnswered>(&input)) {
        // A card may be decided while its agent is answering a question about it.
        const Agent* agent = change.records.find(answered->id.agent);
        for (const ActionId& card : agent ? agent->answering : std::vector<ActionId>()) {
            if (const Result<> loaded = store.load(card, m_loaded); !loaded)
                return loaded.error();
        }
    }
    if (const auto* ended = std::get_if<ExecutionEnded>(&input)) {
        const ActionRecord* record = change.records.find(ended->id);
        const bool isReplaced = record && std::holds_alternative<execution::Stale>(ended->execution);
        const Result<> loaded = isReplaced ? store.load(record->likeness, m_loaded) : Done{};
        return loaded ? loadUndoneBy(ended->id, store) : loaded;
    }
    if (const auto* due = std::get_if<RetentionDue>(&input))
        return loadAll(*due, store);
    if (const auto* checked = std::get_if<StoreChecked>(&input)) {
        for (const LaterOutcome& laterOutcome : checked->laterOutcomes) {
            for (const Result<>& loaded :
                 {store.load(laterOutcome.action.id, m_loaded), store.load(laterOutcome.action.undoes, m_loaded),
                  loadUndoneBy(laterOutcome.action.id, store)}) {
                if (!loaded)
                    return loaded;
            }
        }
    }
    return Done{};
}

Result<> Batch::loadAll(const RetentionDue& due, Store& store)
{
    for (const SessionId& id : due.sessions) {
        if (const Result<> loaded = store.load(id, m_loaded); !loaded && loaded.error().code != ErrorCode::NotFound)
            return loaded.error();
    }
    for (const ActionId& id : due.actions) {
        if (const Result<> loaded = store.load(id, m_loaded); !loaded)
            return loaded.error();
    }
    return Done{};
}

Result<> Batch::loadUndoneBy(const ActionId& id, Store& store)
{
    const ActionRecord* record = change.records.find(id);
    return record && !record->action.undoes.isEmpty() ? store.load(record->action.undoes, m_loaded) : Done{};
}

void Batch::loadDashboardNamedBy(Input& result, Store& store)
{
    const auto* call = std::get_if<CallPublished>(&result);
    if (const Result<> loaded = call ? store.load(call->dashboard, m_loaded) : Done{}; !loaded)
        result = ToolAnswered{call->id, call->callId, loaded.error()};
}

Json Batch::replyAbout(const Subject& subject, const Actor& actor)
{
    if (const auto* session = std::get_if<SessionId>(&subject))
        return encode(*change.records.find(*session));
    if (const auto* action = std::get_if<ActionId>(&subject))
        return encode(rules::shownTo(actor, rules::withChoices(*change.records.find(*action))));
    if (const auto* message = std::get_if<MessageSeq>(&subject))
        return encode(*change.findMessage(message->seq));
    return std::get<Json>(subject);
}

Update Batch::takeUpdate()
{
    Update update{.messages = std::move(change.messages), .events = std::move(change.events)};
    update.dashboards = std::move(change.dashboards);
    for (const auto& [id, session] : change.records.sessions)
        update.sessions.push_back(session);
    for (const auto& [id, record] : change.records.actions)
        update.actions.push_back(rules::withChoices(record));
    std::ranges::sort(update.sessions, {}, &Session::number);
    std::ranges::sort(update.actions, {}, &Action::number);
    return update;
}

State Batch::takeRecords()
{
    m_loaded.absorb(std::move(change.records));
    m_loaded.dashboards.clear();
    return std::move(m_loaded);
}

} // namespace belay
