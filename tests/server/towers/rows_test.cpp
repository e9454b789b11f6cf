#include "models/presentation/tower_rows.h"
#include "models/presentation/tower_text.h"
#include "tests/support/towers/outline.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

namespace {

constexpr Timestamp noon(12h);

Member subagent(const QString& name, const QString& parent, WorkState state, std::optional<Timestamp> endedAt = {})
{
    return {.name = name, .parent = parent, .role = MemberRole::Subagent, .state = state, .endedAt = endedAt};
}

Session sessionWith(SessionStatus status, std::vector<Member> members = {})
{
    return {.id = {"s1"}, .title = "Count", .status = status, .members = std::move(members), .updatedAt = noon};
}

} // namespace

class RowsTest : public QObject
{
    Q_OBJECT

private slots:
    void subagentsGoUnderWhoeverStartedThem()
    {
        using enum WorkState;
        Session session = sessionWith(SessionStatus::Running,
                                      {{.name = "planner", .state = Directing},
                                       {.name = "hacker", .role = MemberRole::Member, .state = Directing},
                                       subagent("a", "hacker", Directing),
                                       subagent("b", "planner", Failed, noon),
                                       subagent("c", "a", Running)});
        session.members.back().tool = "run_sql";
        const std::vector<TowerRow> rows = workRows({session}, {}, noon);
        QCOMPARE(outline(rows), "Count:running(planner:directing(b:failed) hacker:directing(a:directing(c:running)))");
        QCOMPARE(rows[0].children[0].role, RowRole::Main);
        QCOMPARE(rows[0].children[1].role, RowRole::Member);
        const TowerRow& deepest = rows[0].children[1].children[0].children[0];
        QCOMPARE(deepest.role, RowRole::Subagent);
        QCOMPARE(deepest.tool, "run_sql");
        QCOMPARE(deepest.sessionId, session.id);
    }

    void aSessionsStateFollowsItsStatus()
    {
        const auto stateOf = [](const Session& session) { return nameOf(workRows({session}, {}, noon).at(0).state); };
        QStringList states;
        for (const QString& status : allNames<SessionStatus>())
            states << stateOf(sessionWith(*enumNamed<SessionStatus>(status)));
        QCOMPARE(states.join(' '), "idle idle paused done failed done");

        Session session = sessionWith(SessionStatus::Running, {{.name = "ops", .state = WorkState::Paused}});
        QCOMPARE(stateOf(session), "paused");
        session.working = true;
        QCOMPARE(stateOf(session), "running");
        session.questions.emplace_back();
        QCOMPARE(stateOf(session), "waiting");
    }

    void finishedWorkAgesOut()
    {
        using enum WorkState;
        const Session live = sessionWith(SessionStatus::Running,
                                         {{.name = "ops", .state = Running},
                                          subagent("a", "ops", Done, noon),
                                          subagent("b", "ops", Done, noon),
                                          subagent("c", "b", Running)});
        QCOMPARE(outline(workRows({live}, {}, noon + 59s)), "Count:running(ops:running(a:done b:done(c:running)))");
        QCOMPARE(outline(workRows({live}, {}, noon + 60s)), "Count:running(ops:running(b:done(c:running)))");
        QCOMPARE(outline(workRows({live}, {}, noon + 99h)), "Count:running(ops:running(b:done(c:running)))");
        QCOMPARE(outline(workRows({sessionWith(SessionStatus::Paused)}, {}, noon + 99h)), "Count:paused");

        Session finished = sessionWith(SessionStatus::Completed, {{.name = "ops", .state = Done, .endedAt = noon}});
        finished.endedAt = noon;
        QCOMPARE(outline(workRows({finished}, {}, noon + 599s)), "Count:done(ops:done)");
        QCOMPARE(outline(workRows({finished}, {}, noon + 600s)), "");
    }

    void finishedSessionsSinkBelowTheRest()
    {
        using enum SessionStatus;
        std::vector<Session> sessions;
        for (const SessionStatus status : {Completed, Paused, Stopped, Failed})
            sessions.emplace_back(sessionWith(status)).title = nameOf(status);
        QCOMPARE(outline(workRows(sessions, {}, noon)), "paused:paused failed:failed completed:done stopped:done");
    }

    void whateverNeedsAPersonShowsOnce()
    {
        Session session = sessionWith(SessionStatus::Running);
        session.pendingActions = {{"a1"}};
        const std::vector<Action> actions{
            {.id = {"a1"}, .action = "own", .sessionId = session.id},
            {.id = {"a2"}, .action = "loose"},
            {.id = {"a3"}, .status = ActionStatus::Unknown, .action = "lost", .sessionId = session.id},
            {.id = {"a4"}, .status = ActionStatus::Executed, .action = "over"}};
        QCOMPARE(outline(workRows({session}, actions, noon)), "loose:waiting lost:waiting Count:waiting");
        session.status = SessionStatus::Paused;
        QCOMPARE(outline(workRows({session}, actions, noon)), "own:waiting loose:waiting lost:waiting Count:paused");

        const std::vector<TowerRow> many = workRows({}, std::vector(1'020, actions[1]), noon);
        QCOMPARE(many.size(), 21U);
        QCOMPARE(many.back().name, "1,000 more proposals");
    }

    void ofTooManySessionsTheMostUrgentAreShown()
    {
        std::vector<Session> sessions(8'000, sessionWith(SessionStatus::Completed, {{.name = "ops"}}));
        sessions.back().status = SessionStatus::Running;
        sessions.back().pendingActions = {{"a1"}};
        const std::vector<TowerRow> rows = workRows(sessions, {}, noon);
        QCOMPARE(rows.size(), 201U);
        QCOMPARE(rows.front().state, WorkState::Waiting);
        QCOMPARE(rows.back().name, "7,800 more sessions");
    }

    void theTowerTakesTheMostUrgentStateThatCanBeReached()
    {
        std::vector<TowerRow> rows;
        QCOMPARE(buildTower({}, {}, {}).state, WorkState::Idle);
        for (const char* name : {"done", "idle", "paused", "directing", "running", "failed", "waiting"}) {
            rows.insert(rows.begin() + std::ssize(rows) / 2, {.state = *enumNamed<WorkState>(name)});
            QCOMPARE(nameOf(buildTower({}, rows, {}).state), name);
        }
        const std::vector<TowerRow> running{{.state = WorkState::Running}};
        QCOMPARE(buildTower({}, running, {{.state = WorkState::Waiting}}).state, WorkState::Waiting);
        QCOMPARE(buildTower({}, running, {{.state = WorkState::Failed, .reachable = false}}).state, WorkState::Running);
    }

    void theDeepestChainStillFitsAReply()
    {
        Session session = sessionWith(SessionStatus::Running, {{.name = "0"}});
        for (int number = 1; number < 500; ++number)
            session.members.push_back(subagent(QString::number(number), QString::number(number - 1), WorkState::Idle));
        const Tower tower = buildTower("Deep", workRows({session}, {}, noon), {});
        QCOMPARE(outline(tower.work).count(':'), 501);
        QVERIFY(must(decode<Tower>(must(parseJson(toBytes(encode(tower)))))) == tower);
    }

    void eachStateAndRoleHasItsOwnSign()
    {
        QString glyphs;
        for (const char* state : {"waiting", "directing", "idle", "done", "failed", "paused", "running"})
            glyphs += glyphOf(*enumNamed<WorkState>(state));
        QCOMPARE(glyphs, "?◈○✓✗‖◐");
        QVERIFY(glyphOf(WorkState::Running, 1) != glyphOf(WorkState::Running, 0));
        QSet<QString> marks;
        for (const QString& role : allNames<RowRole>())
            marks << markOf(*enumNamed<RowRole>(role));
        QCOMPARE(marks.size(), allNames<RowRole>().size());
    }
};

BELAY_TEST(RowsTest)
#include "rows_test.moc"
