#include "models/items/transcript_model.h"
#include "models/items/watched.h"
#include "models/items/wording.h"
#include "tests/support/stage/relay.h"
#include "tests/support/stage/stage.h"

#include <QAbstractItemModelTester>

using namespace belay;
using namespace belay::test;

namespace {

/// A session with a transcript model that follows it.
struct Conversation
{
    std::unique_ptr<Stage> stage = Stage::shop();
    Relay relay{stage->connection()};
    TranscriptModel model{relay};
    QAbstractItemModelTester tester{&model};
    Watched<GetSession> session{relay, &Update::sessions,
                                [this] { model.setSession(session.record().value_or(Session{})); }};

    void start(const QString& prompt)
    {
        const Session started = must(sendTo(stage->connection(), StartSession{.prompt = prompt}));
        session.watch(started.id, started);
    }

    void say(const QString& text) const { must(sendTo(stage->connection(), SendMessage{session.id(), text})); }

    [[nodiscard]] QString rows() const
    {
        constexpr std::array kinds{"user", "assistant", "draft", "call", "proposal", "published", "notice"};
        QStringList rows;
        for (int row = 0; row < model.rowCount(); ++row) {
            const TranscriptEntry& entry = model.at(row);
            const bool carriesText = entry.kind != TranscriptEntry::Proposal && entry.kind != TranscriptEntry::Notice;
            rows << kinds.at(entry.kind) + (carriesText ? ' ' + entry.text : QString())
                    + (entry.delivery == TranscriptEntry::Queued ? " (queued)" : "")
                    + (entry.result ? " (answered)" : "");
        }
        return rows.join("; ");
    }
};

} // namespace

#define VERIFY_ROWS(conversation, expected)                                                                            \
    QVERIFY2(waitUntil([&] { return (conversation).rows() == (expected); }), qPrintable((conversation).rows()))

class TranscriptTest : public QObject
{
    Q_OBJECT

private slots:
    void aDraftIsReplacedByItsMessageAndAQueuedMessageFollowsIt()
    {
        Conversation talk;
        talk.stage->model().script({Turn::says("First."), Turn::says("Second.").held(), Turn::says("Third.")});
        talk.start("a");
        VERIFY_ROWS(talk, "user a; assistant First.");
        talk.say("b");
        VERIFY_ROWS(talk, "user a; assistant First.; user b; draft Second.");
        talk.say("c");
        QCOMPARE(talk.rows(), "user a; assistant First.; user b; draft Second.; user c (queued)");
        talk.stage->model().release();
        VERIFY_ROWS(talk, "user a; assistant First.; user b; assistant Second.; user c; assistant Third.");
    }

    void aDraftOutlastsAPauseButNotAStop()
    {
        Conversation talk;
        talk.stage->model().script({Turn::says("First."), Turn::says("Second.").held()});
        talk.start("a");
        VERIFY_ROWS(talk, "user a; assistant First.");
        talk.say("b");
        VERIFY_ROWS(talk, "user a; assistant First.; user b; draft Second.");
        VERIFY_OK(sendTo(talk.relay, PauseSession{talk.session.id()}));
        VERIFY_CONTAINS(talk.rows(), "draft Second.");
        VERIFY_OK(sendTo(talk.relay, StopSession{talk.session.id()}));
        QVERIFY2(!talk.rows().contains("draft"), qPrintable(talk.rows()));
    }

    void aRetryIsNoticedAndStartsTheDraftAgain()
    {
        Conversation talk;
        talk.stage->model().script(
            {Turn::says("First."), Turn::says("Lost words").withStreamError(), Turn::says("Kept").held()});
        talk.start("a");
        VERIFY_ROWS(talk, "user a; assistant First.");
        talk.say("b");
        VERIFY_ROWS(talk, "user a; assistant First.; user b; notice; draft Kept");
    }

    void aCallRunsUntilItsResultAndLeadsToItsCard()
    {
        Conversation talk;
        const Json restock = json(R"({"action": "restock", "params": {"item": 1, "units": 2}})");
        talk.stage->model().script(
            {Turn::calls("run_sql", {{"sql", "SELECT 1"}}).andCalls("propose_action", restock), Turn::says("Done.")});
        talk.start("a");
        VERIFY_ROWS(talk, "user a; call run_sql (answered); call propose_action; proposal");
        // A page can show a commit before that commit's update has come.
        QVERIFY(waitUntil([&] { return !talk.session.record()->pendingActions.empty(); }));
        const ActionId proposal = talk.session.record()->pendingActions.at(0);
        QCOMPARE(talk.model.at(2).actionId, proposal);
        QCOMPARE(talk.model.at(3).actionId, proposal);

        talk.relay.cut();
        VERIFY_OK(sendTo(talk.stage->connection(), ApproveAction{proposal}));
        QVERIFY(waitUntil([&] { return talk.stage->model().requestCount() == 2; }));
        talk.relay.restore();
        VERIFY_ROWS(talk, "user a; call run_sql (answered); call propose_action (answered); proposal; assistant Done.");
    }

    void earlierMessagesComeOnDemand()
    {
        Conversation talk;
        talk.stage->model().script({Turn::says("Thinking").held()});
        talk.start("0");
        for (int number = 1; number < 120; ++number)
            talk.say(QString::number(number));
        const Session session = *talk.session.record();
        talk.session.watch({});
        talk.session.watch(session.id, session);
        QVERIFY(waitUntil([&] { return talk.model.isLoaded(); }));
        QCOMPARE(talk.rows().count("user"), 50);
        VERIFY_CONTAINS(talk.rows(), "user 119");

        QVERIFY(waitUntil([&] {
            talk.model.loadMore();
            return !talk.model.hasMore();
        }));
        QCOMPARE(talk.model.at(0).text, "0");
        QCOMPARE(talk.rows().count("user"), 120);
    }

    void uncountedTokensAreNeverShownAsZero()
    {
        QCOMPARE(Wording::tokens({.inputTokens = 1'200, .outputTokens = 34, .modelCalls = 2}), "1,234 tokens");
        QCOMPARE(Wording::tokens({.inputTokens = 7, .modelCalls = 2, .uncountedCalls = 1}), "at least 7 tokens");
        QCOMPARE(Wording::tokens({.modelCalls = 2, .uncountedCalls = 2}), "tokens unknown");
    }
};

BELAY_TEST(TranscriptTest)
#include "transcript_test.moc"
