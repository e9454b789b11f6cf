#include "models/presentation/tower_rows.h"

#include "models/base/text.h"
#include "models/presentation/card_wording.h"

#include <map>
#include <set>

namespace belay {
namespace {

constexpr qsizetype longestRowText = 200;

QString rowText(const QString& text)
{
    return shortened(text, longestRowText).simplified();
}

RowRole roleOf(const Member& member)
{
    if (member.role == MemberRole::Subagent)
        return RowRole::Subagent;
    return member.role == MemberRole::Main ? RowRole::Main : RowRole::Member;
}

class MemberTree
{
public:
    MemberTree(const Session& session, Timestamp now) : m_session(session), m_now(now)
    {
        // A parent is started before its children. Trusting no other order rules out a circle.
        std::set<QString> earlier;
        for (const Member& member : session.members) {
            m_started[earlier.contains(member.parent) ? member.parent : QString()].push_back(&member);
            earlier.insert(member.name);
        }
    }

    std::vector<TowerRow> rows()
    {
        std::vector<TowerRow> rows;
        addStartedBy({}, 0, rows);
        return rows;
    }

private:
    void addStartedBy(const QString& parent, int level, std::vector<TowerRow>& rows)
    {
        for (const Member* member : std::exchange(m_started[parent], {})) {
            TowerRow row{.id = QString("session/%1/%2").arg(m_session.id.text, member->name),
                         .role = roleOf(*member),
                         .name = member->name,
                         .state = member->state,
                         .tool = rowText(member->tool),
                         .detail = member->stopped ? "stopped" : "",
                         .sessionId = m_session.id};
            if (level < maxSubagentLevels)
                addStartedBy(member->name, level + 1, row.children);
            if (!row.children.empty() || !hasAgedOut(*member))
                rows.push_back(std::move(row));
            if (level >= maxSubagentLevels)
                addStartedBy(member->name, level, rows);
        }
    }

    [[nodiscard]] bool hasAgedOut(const Member& member) const
    {
        return member.role == MemberRole::Subagent && member.endedAt && m_now - *member.endedAt >= finishedSubagentStay;
    }

    const Session& m_session;
    Timestamp m_now;
    std::map<QString, std::vector<const Member*>> m_started;
};

WorkState stateWhileRunning(const Session& session)
{
    if (!session.pendingActions.empty() || !session.questions.empty())
        return WorkState::Waiting;
    WorkState state = session.working ? WorkState::Running : WorkState::Idle;
    for (const Member& member : session.members) {
        // The session goes on after one agent's failure, which that agent's own row shows.
        if (member.state != WorkState::Failed)
            state = moreUrgent(state, member.state);
    }
    return state;
}

WorkState stateOf(const Session& session)
{
    switch (session.status) {
    case SessionStatus::Running:
        return stateWhileRunning(session);
    case SessionStatus::Paused:
        return WorkState::Paused;
    case SessionStatus::Completed:
    case SessionStatus::Stopped:
        return WorkState::Done;
    case SessionStatus::Failed:
        return WorkState::Failed;
    case SessionStatus::Idle:
        break;
    }
    return WorkState::Idle;
}

bool isInTower(const Session& session, Timestamp now)
{
    return session.status == SessionStatus::Running || session.status == SessionStatus::Paused
        || now - session.endedAt.value_or(session.updatedAt) < finishedSessionStay;
}

TowerRow proposalRow(const Action& action)
{
    const QString form = action.status == ActionStatus::Unknown ? "from %1, outcome unknown" : "from %1";
    return {.id = "action/" + action.id.text,
            .role = RowRole::Proposal,
            .name = rowText(action.action),
            .state = WorkState::Waiting,
            .detail = form.arg(rowText(CardWording::authors(action.proposedBy, action.editedBy))),
            .sessionId = action.sessionId,
            .actionId = action.id};
}

using SessionsById = std::map<SessionId, const Session*>;

bool needsOwnRow(const Action& action, const SessionsById& sessions)
{
    if (action.status != ActionStatus::Proposed)
        return action.status == ActionStatus::Unknown;
    const auto found = sessions.find(action.sessionId);
    if (found == sessions.end())
        return true;
    // A running session shows as waiting, unless the card was decided between the two readings.
    return found->second->status != SessionStatus::Running;
}

std::vector<TowerRow> proposalRows(const std::vector<Action>& actions, const SessionsById& sessions)
{
    std::vector<TowerRow> rows;
    qint64 unlisted = 0;
    for (const Action& action : actions) {
        if (!needsOwnRow(action, sessions))
            continue;
        if (rows.size() < maxProposalRows)
            rows.push_back(proposalRow(action));
        else
            ++unlisted;
    }
    if (unlisted > 0) {
        rows.push_back({.id = "actions",
                        .role = RowRole::Proposal,
                        .name = counted(unlisted, "more proposal"),
                        .state = WorkState::Waiting});
    }
    return rows;
}

std::size_t sizeOfTree(const TowerRow& row)
{
    std::size_t size = 1;
    for (const TowerRow& child : row.children)
        size += sizeOfTree(child);
    return size;
}

/// Takes out the least urgent that there is no room for, and gives them.
std::vector<TowerRow> takeSurplus(std::vector<TowerRow>& sessions)
{
    std::size_t size = 0;
    const auto overflows = [&size](const TowerRow& row) { return (size += sizeOfTree(row)) > maxSessionRows; };
    if (std::none_of(sessions.begin(), sessions.end(), overflows))
        return {};
    std::stable_sort(sessions.begin(), sessions.end(), [](const TowerRow& left, const TowerRow& right) {
        return left.state != right.state && moreUrgent(left.state, right.state) == left.state;
    });
    size = sizeOfTree(sessions.front());
    const auto end = std::find_if(sessions.begin() + 1, sessions.end(), overflows);
    std::vector<TowerRow> surplus(std::make_move_iterator(end), std::make_move_iterator(sessions.end()));
    sessions.erase(end, sessions.end());
    return surplus;
}

bool hasSpinner(const TowerRow& row)
{
    return row.state == WorkState::Running || std::ranges::any_of(row.children, hasSpinner);
}

} // namespace

WorkState moreUrgent(WorkState left, WorkState right)
{
    using enum WorkState;
    constexpr std::array order{Waiting, Failed, Running, Directing, Paused, Idle, Done};
    return std::ranges::find(order, left) < std::ranges::find(order, right) ? left : right;
}

WorkState mostUrgent(const std::vector<TowerRow>& rows)
{
    std::optional<WorkState> state;
    for (const TowerRow& row : rows) {
        if (row.reachable)
            state = moreUrgent(state.value_or(row.state), row.state);
    }
    return state.value_or(WorkState::Idle);
}

TowerRow sessionRow(const Session& session, Timestamp now)
{
    return {.id = "session/" + session.id.text,
            .role = RowRole::Session,
            .name = session.title.isEmpty() ? "Untitled session" : rowText(session.title),
            .state = stateOf(session),
            .detail = session.status == SessionStatus::Stopped ? "stopped" : rowText(session.statusReason),
            .sessionId = session.id,
            .children = MemberTree(session, now).rows()};
}

std::vector<TowerRow> workRows(const std::vector<Session>& sessions, const std::vector<Action>& actions, Timestamp now,
                               bool isPart)
{
    SessionsById byId;
    for (const Session& session : sessions)
        byId.emplace(session.id, &session);
    std::vector<TowerRow> rows = proposalRows(actions, byId);
    std::vector<TowerRow> shown;
    for (const Session& session : sessions) {
        if (isInTower(session, now))
            shown.push_back(sessionRow(session, now));
    }
    const std::vector<TowerRow> surplus = takeSurplus(shown);
    std::ranges::move(shown, std::back_inserter(rows));
    // Finished work must not push what runs, or needs a person, out of sight.
    std::stable_partition(rows.begin(), rows.end(), [](const TowerRow& row) { return row.state != WorkState::Done; });
    if (isPart || !surplus.empty()) {
        rows.push_back({.id = "sessions",
                        .name = isPart ? QString("More sessions") : counted(std::ssize(surplus), "more session"),
                        .state = surplus.empty() ? WorkState::Done : mostUrgent(surplus)});
    }
    return rows;
}

Tower buildTower(const QString& name, std::vector<TowerRow> work, std::vector<TowerRow> others)
{
    WorkState state = mostUrgent(work);
    for (const TowerRow& row : others) {
        if (row.reachable)
            state = moreUrgent(state, row.state);
    }
    return {.name = name, .state = state, .work = std::move(work), .others = std::move(others)};
}

bool anyRunning(const Tower& tower)
{
    return std::ranges::any_of(tower.work, hasSpinner) || std::ranges::any_of(tower.others, hasSpinner);
}

} // namespace belay
