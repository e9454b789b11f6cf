#include "models/items/agents_model.h"
#include "models/items/memories_model.h"
#include "models/items/transcript_model.h"
#include "models/items/watched.h"
#include "models/items/work_wording.h"
#include "tests/support/rig/rig.h"
#include "tests/support/stage/relay.h"

#include <QAbstractItemModelTester>

using namespace belay;
using namespace belay::test;

namespace {

/// A transcript model on a session of several agents.
struct Team
{
    explicit Team(Rig& rig) : relay(rig.connection()) { }

    Relay relay;
    TranscriptModel model{relay};
    QAbstractItemModelTester tester{&model};
    Watched<GetSession> session{relay, &Update::sessions,
                                [this] { model.setSession(session.record().value_or(Session{})); }};

    void watch(const Session& started) { session.watch(started.id, started); }

    /// Each as "who: what", after a ">" for each level of subagents.
    [[nodiscard]] QStringList rows() const
    {
        QStringList rows;
        for (int row = 0; row < model.rowCount(); ++row) {
            const QString who = model.index(row, 0).data(Qt::AccessibleDescriptionRole).toString();
            const bool isDraft = model.at(row).kind == TranscriptEntry::Draft;
            rows << QString(model.at(row).depth, '>') + who + (isDraft ? " writes: " : ": ") + model.at(row).text;
        }
        return rows;
    }
};

Json spawningReader(const char* task)
{
    return {{"agent", "reader"}, {"task", task}};
}

} // namespace

#define VERIFY_HAS_ROW(team, row)                                                                                      \
    QVERIFY2(waitUntil([&] { return (team).rows().contains(row); }), qPrintable((team).rows().join('\n')))

class TeamworkTest : public QObject
{
    Q_OBJECT

private slots:
    void aPageReadBeforeADeliveryDoesNotUndoIt()
    {
        Rig rig;
        rig.start();
        rig.model().script({Turn::says("First.").held(), Turn::says("Second.")});
        const Session started = must(rig.send(StartSession{.prompt = "Go"}));
        QVERIFY(waitUntil([&] { return rig.model().openStreams() == 1; }));
        VERIFY_OK(rig.send(SteerAgent{started.id, "ops", "Turn left"}));
        Team team(rig);
        team.relay.holdReplies(ListMessages::name);
        team.watch(started);
        QVERIFY(waitUntil([&] { return team.relay.isHoldingAReply(); }));
        rig.model().release();
        VERIFY_HAS_ROW(team, "ops: Second.");
        team.relay.releaseReplies();
        QVERIFY(waitUntil([&] { return team.model.isLoaded(); }));
        QCOMPARE(team.rows(),
                 QStringList(
                     {"ada: Go", "ops: First.", "ada to ops, Command delivered at turn 2: Turn left", "ops: Second."}));
    }

    void aCommandIsUndeliveredOnceItsSessionHasEnded()
    {
        Rig rig;
        rig.start();
        rig.model().script({Turn::says("First.").held()});
        Team team(rig);
        team.watch(must(rig.send(StartSession{.prompt = "Go"})));
        VERIFY_OK(rig.send(SteerAgent{team.session.id(), "ops", "Turn left"}));
        VERIFY_HAS_ROW(team, "ada: Go");
        VERIFY_HAS_ROW(team, "ada to ops, Command queued: Turn left");
        VERIFY_OK(rig.send(StopSession{team.session.id()}));
        QCOMPARE(team.rows(), QStringList({"ada: Go", "ada to ops, Command not delivered: Turn left"}));
    }

    void subagentsWriteAtOnceAndCanBeReadAlone()
    {
        Rig rig;
        rig.start();
        rig.model().respondWith([](const SeenRequest& request) {
            if (request.userTexts.front().contains("apples"))
                return Turn::says("Ten apples").held();
            if (request.userTexts.front().contains("pears"))
                return Turn::says("Two pears").held();
            if (request.endsWithResults)
                return Turn::says("Twelve.");
            return Turn::calls("spawn_agent", spawningReader("From ada: apples"))
                .andCalls("spawn_agent", spawningReader("pears"));
        });
        Team team(rig);
        team.watch(must(rig.send(StartSession{})));
        VERIFY_OK(rig.send(SendMessage{team.session.id(), "Count"}));
        VERIFY_HAS_ROW(team, ">reader, subagent of ops writes: Ten apples");
        VERIFY_HAS_ROW(team, ">reader-2, subagent of ops writes: Two pears");
        VERIFY_HAS_ROW(team, ">ops to reader: From ada: apples");

        team.model.showOnly("reader-2");
        QCOMPARE(team.rows(), QStringList({">ops to reader-2: pears", ">reader-2, subagent of ops writes: Two pears"}));
        VERIFY_OK(rig.send(StopSession{team.session.id(), "reader-2"}));
        QCOMPARE(team.rows(), QStringList{">ops to reader-2: pears"});

        team.model.showOnly({});
        VERIFY_HAS_ROW(team, ">reader, subagent of ops writes: Ten apples");
        rig.model().release();
        VERIFY_HAS_ROW(team, "ops: Twelve.");
        QCOMPARE(team.rows().filter("Ten apples"), QStringList{">reader, subagent of ops: Ten apples"});
    }

    void agentsAndMemoriesFollowOtherClients()
    {
        Rig rig;
        rig.start();
        AgentsModel agents(rig.connection());
        MemoriesModel memories(rig.connection());
        const QAbstractItemModelTester agentsTester(&agents);
        const QAbstractItemModelTester memoriesTester(&memories);
        memories.setAgent("clerk");
        VERIFY_OK(rig.send(SaveAgent{"clerk", R"({"tools": ["remember"]})"}));
        QVERIFY(waitUntil([&] { return agents.rowOf("clerk") == 1; }));

        rig.model().script({Turn::calls("remember", {{"text", "Old"}}), Turn::calls("remember", {{"text", "New"}}),
                            Turn::says("Noted.")});
        VERIFY_OK(rig.send(StartSession{.prompt = "Learn", .agents = {"clerk"}}));
        QVERIFY(waitUntil([&] { return memories.rowCount() == 2; }));
        QCOMPARE(memories.at(0).text, "New");

        VERIFY_OK(rig.send(DeleteAgent{"clerk"}));
        QVERIFY(waitUntil([&] { return agents.rowOf("clerk") < 0 && memories.isLoaded(); }));
        QCOMPARE(memories.rowCount(), 0);
    }

    void anUnknownOrTinyCostIsNeverShownAsZero()
    {
        QCOMPARE(WorkWording::cost({.modelCalls = 1}), "cost unknown");
        QCOMPARE(WorkWording::cost({.cost = 0}), "cost 0.00");
        QCOMPARE(WorkWording::cost({.cost = 0.00002}), "cost under 0.0001");
        QCOMPARE(WorkWording::cost({.cost = 0.0042}), "cost 0.0042");
        QCOMPARE(WorkWording::cost({.cost = 1234.5}), "cost 1,234.50");
    }
};

BELAY_TEST(TeamworkTest)
#include "teamwork_test.moc"
