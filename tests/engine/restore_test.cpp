#include "app/engine/store/sqlite/backup.h"
#include "models/base/digest.h"
#include "tests/support/rig/rig.h"

#include <QDir>

using namespace belay;
using namespace belay::test;

class RestoreTest : public QObject
{
    Q_OBJECT

    /// From the one that leaves Belay the most to go by, to the one that leaves only the receipts.
    enum Road { Restore, RestoreOverDamage, BackupByHand, CopyByHand, WholeFolder };

    std::unique_ptr<Rig> rig;

    [[nodiscard]] QString stateFolder() const { return rig->folder() + "/.belay"; }
    [[nodiscard]] QString copy() const { return rig->folder() + "/copy.db"; }

    void backUp(int road)
    {
        if (road < CopyByHand)
            must(backUpStore(rig->storePath(), copy()));
        else
            Database(rig->storePath()).run(QString("VACUUM INTO '%1'").arg(copy()));
    }

    void putBack(int road)
    {
        rig->stop();
        if (road == RestoreOverDamage)
            writeFile(rig->storePath(), QByteArray(8192, 'x'));
        if (road <= RestoreOverDamage) {
            must(restoreStore(copy(), stateFolder()));
            return;
        }
        if (road == WholeFolder)
            QVERIFY(QDir(stateFolder()).removeRecursively() && QDir().mkdir(stateFolder()));
        for (const char* suffix : {"-wal", "-shm"})
            QFile::remove(rig->storePath() + suffix);
        writeFile(rig->storePath(), readFile(copy()));
    }

    static void addRoads(int last = WholeFolder)
    {
        QTest::addColumn<int>("road");
        const std::array names{"restore", "restore over damage", "a backup by hand", "a copy by hand", "whole folder"};
        for (int road = Restore; road <= last; ++road)
            QTest::newRow(names.at(road)) << road;
    }

    /// Leaves a session that is about to take five nuts, which a rule allows.
    SessionId startPayment()
    {
        rig->configure(json(R"({"rules": [{"tool": "take", "decision": "allow"}]})"));
        rig->model().script({Turn::calls("propose_action", taking("nuts", 5)).held(), Turn::says("Paid."),
                             Turn::calls("propose_action", taking("nuts", 5))});
        SessionId id = must(rig->send(StartSession{.prompt = "Pay."})).id;
        if (!waitUntil([this] { return rig->model().openStreams() == 1; }))
            abortTest("The model was not called.");
        return id;
    }

    bool wasNoticed() { return !rig->get(ListEvents{.text = "store restored"}).items.empty(); }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { rig.reset(); }

    void aPaymentIsNotRepeatedUnattended_data() { addRoads(); }

    void aPaymentIsNotRepeatedUnattended()
    {
        QFETCH(int, road);
        const SessionId session = startPayment();
        backUp(road);
        rig->model().release();
        QCOMPARE(rig->rest(session).answer, "Paid.");
        const ActionId paid = rig->get(ListActions{}).items.at(0).id;
        putBack(road);

        rig->start();
        QCOMPARE(rig->get(GetSession{session}).status, SessionStatus::Paused);
        const RowWrite write = rig->get(ListWrites{}).items.at(0);
        QCOMPARE(write.actionId, paid);
        QCOMPARE(write.change.after["quantity"], 95);
        QCOMPARE(write.requestedBy, road == Restore ? "ada" : "");
        rig->start();
        QCOMPARE(rig->get(ListEvents{.text = "store restored"}).items.size(), 1U);
        QCOMPARE(rig->model().requestCount(), 2);

        must(rig->send(ControlAll{Control::Resume}));
        const Action again = rig->get(GetAction{rig->rest(session).pendingActions.at(0)});
        VERIFY_CONTAINS(again.remarks.join('\n'), paid.text + " did the same");
        QCOMPARE(rig->quantityOf("nuts"), 95);
        rig->approve(must(rig->send(UndoAction{paid})).id);
        QCOMPARE(rig->quantityOf("nuts"), 100);
        QCOMPARE(rig->get(VerifyAudit{}).problem, "");
    }

    void cardsAreSettledByTheirReceiptsEvenPastTheirTime_data() { addRoads(); }

    void cardsAreSettledByTheirReceiptsEvenPastTheirTime()
    {
        QFETCH(int, road);
        rig->model().script({Turn::calls("propose_action", taking("nuts", 5)), Turn::says("Done.")});
        const Session session = rig->ask();
        const ActionId ran = session.pendingActions.at(0);
        const ActionId rejected = rig->propose("bolts", 1).id;
        backUp(road);
        rig->approve(ran);
        must(rig->send(RejectAction{rejected}));
        putBack(road);

        rig->advanceClock(std::chrono::hours(48));
        rig->start();
        QCOMPARE(rig->get(GetAction{ran}).status, ActionStatus::Executed);
        QCOMPARE(rig->get(GetAction{ran}).decidedBy(), road == Restore ? "ada" : "");
        QCOMPARE(rig->get(GetAction{rejected}).status,
                 road == Restore ? ActionStatus::Withdrawn : ActionStatus::Expired);
        VERIFY_CONTAINS(rig->transcript(session.id).back().text, R"("status":"executed")");
        QCOMPARE(rig->quantityOf("nuts"), 95);
        QCOMPARE(rig->get(VerifyAudit{}).problem, "");
    }

    void anAgentLearnsThatTheReplacementOfItsCardRan()
    {
        rig->model().script({Turn::calls("propose_action", taking("nuts", 5)), Turn::says("Done.")});
        const Session session = rig->ask();
        const ActionId card = session.pendingActions.at(0);
        backUp(Restore);
        const ActionId edited = must(rig->send(EditAction{card, {{"amount", 7}}})).id;
        rig->shop().run("UPDATE stock SET quantity = 90 WHERE item = 'nuts'");
        const ActionId ran = rig->approve(rig->approve(edited).replacedBy).id;
        rig->rest(session.id);
        putBack(Restore);

        rig->start();
        QCOMPARE(rig->get(GetAction{card}).replacedBy, ran);
        const Json told = must(parseJson(rig->transcript(session.id).back().text.toUtf8()));
        QCOMPARE(told["status"], "executed");
        QCOMPARE(told["edited"], true);
        QCOMPARE(told["changes"].at(0)["after"]["quantity"], 83);
        QCOMPARE(rig->get(VerifyAudit{}).problem, "");
    }

    void whatWasInDoubtSinceTheBackupStaysInDoubt()
    {
        rig->configure(json(R"({"sources": {"shop": {"receipts": false}}})"));
        rig->propose("bolts", 1);
        backUp(Restore);
        const ActionId sent = rig->propose("nuts", 5).id;
        must(rig->send(ApproveAction{.id = sent, .tokenDigest = digestOf("secret")}));
        rig->stop();
        // As a crash during its execution leaves it.
        Database(rig->storePath())
            .run("UPDATE actions SET status = 'executing', record = json_set(record, '$.action.status', 'executing') "
                 "WHERE status = 'approved'");
        putBack(Restore);

        rig->start();
        QCOMPARE(rig->get(GetAction{sent}).status, ActionStatus::Unknown);
        QCOMPARE(rig->get(GetAction{sent}).decidedBy(), "ada");
        QCOMPARE(rig->get(VerifyAudit{}).problem, "");
        VERIFY_OK(rig->send(ResolveAction{sent, ActionStatus::Executed}));
        QCOMPARE(rig->get(VerifyAudit{}).problem, "");
    }

    void whatHasNoReceiptIsNotSentAgain_data() { addRoads(CopyByHand); }

    void whatHasNoReceiptIsNotSentAgain()
    {
        QFETCH(int, road);
        rig->configure(json(R"({"sources": {"shop": {"receipts": false}}})"));
        const ActionId approved = rig->propose("nuts", 5).id;
        must(rig->send(ApproveAction{.id = approved, .tokenDigest = digestOf("secret")}));
        const ActionId open = rig->propose("bolts", 1).id;
        backUp(road);
        must(rig->send(ExecuteAction{approved, "secret"}));
        QVERIFY(waitUntil([&] { return rig->get(GetAction{approved}).status == ActionStatus::Executed; }));
        putBack(road);

        rig->start();
        QCOMPARE(rig->get(GetAction{approved}).status,
                 road == Restore ? ActionStatus::Executed : ActionStatus::Unknown);
        QVERIFY(!rig->send(ExecuteAction{approved, "secret"}));
        VERIFY_CONTAINS(rig->get(GetAction{open}).remarks.join('\n'), "may have run since");
        QCOMPARE(rig->get(VerifyAudit{}).problem, "");
    }

    void aRevokedTokenStaysRevoked_data() { addRoads(CopyByHand); }

    void aRevokedTokenStaysRevoked()
    {
        QFETCH(int, road);
        const auto add = [this](const char* name) { must(rig->send(AddToken{name, Role::Operator, digestOf(name)})); };
        add("kept");
        must(rig->send(RevokeToken{"kept"}));
        rig->advanceClock(std::chrono::seconds(1));
        add("kept");
        add("leaver");
        must(rig->send(AddRule{{.name = "lax", .tool = "take", .decision = Verdict::Allow}}));
        backUp(road);
        must(rig->send(RevokeToken{"leaver"}));
        must(rig->send(RevokeRule{"lax"}));
        // As if an earlier version had revoked it, which only the replaced store knows.
        if (road == Restore)
            QVERIFY(QFile::remove(stateFolder() + "/revoked") && QFile::remove(stateFolder() + "/rules"));
        for (int times = 0; times < 2; ++times) {
            putBack(road);
            rig->start();
            const std::vector<AccessToken> tokens = rig->get(ListTokens{}).items;
            QCOMPARE(tokens.size(), 1U);
            QCOMPARE(tokens.front().name, "kept");
            QVERIFY(rig->get(ListRules{}).items.empty());
        }
    }

    void laterRulesThatAskOrDenyAreKept_data() { addRoads(CopyByHand); }

    void laterRulesThatAskOrDenyAreKept()
    {
        QFETCH(int, road);
        const auto add = [this](const char* name, Verdict decision) {
            must(rig->send(AddRule{{.name = name, .tool = "take", .decision = decision}}));
        };
        backUp(road);
        add("asks", Verdict::Ask);
        add("denies", Verdict::Deny);
        add("lax", Verdict::Allow);
        add("lifted", Verdict::Deny);
        must(rig->send(RevokeRule{"lifted"}));
        for (int times = 0; times < 2; ++times) {
            putBack(road);
            rig->start();
            const std::vector<Rule> kept = rig->get(ListRules{}).items;
            QStringList names;
            for (const Rule& rule : kept)
                names << rule.name;
            names.sort();
            QCOMPARE(names, QStringList({"asks", "denies"}));
            QCOMPARE(rig->get(VerifyAudit{}).problem, "");
        }
    }

    void aSourceThatWasAwayAtTheStartIsCheckedBeforeItIsWrittenTo()
    {
        const ActionId card = rig->propose("bolts", 1).id;
        backUp(WholeFolder);
        const ActionId lost = rig->approve(rig->propose("nuts", 5).id).id;
        putBack(WholeFolder);
        QVERIFY(QFile::rename(rig->shopPath(), rig->shopPath() + ".away"));
        rig->start(Scope::Requested);
        rig->advanceClock(std::chrono::hours(1));
        must(rig->send(StartSession{}));
        rig->start(Scope::Requested);
        QVERIFY(!wasNoticed());

        QVERIFY(QFile::rename(rig->shopPath() + ".away", rig->shopPath()));
        QCOMPARE(rig->approve(card).phase, Phase::Held);
        QCOMPARE(rig->get(GetAction{lost}).status, ActionStatus::Executed);
        QCOMPARE(rig->quantityOf("bolts"), 10);
        must(rig->send(ControlAll{Control::Resume}));
        QVERIFY(waitUntil([&] { return rig->get(GetAction{card}).status == ActionStatus::Executed; }));
    }

    void anotherWorkspacesReceiptsAreNoSignOfARestore()
    {
        rig->approve(rig->propose("nuts", 1).id);
        rig->stop();
        const Json sharing = {{"sources", {{"shop", {{"url", "sqlite:" + rig->shopPath()}}}}}};
        for (const bool isCopy : {false, true}) {
            Rig other;
            other.configure(sharing);
            if (isCopy)
                QVERIFY(QDir(other.folder()).mkdir(".belay") && QFile::copy(rig->storePath(), other.storePath()));
            other.start();
            QCOMPARE(other.approve(other.propose("nuts", 2).id).status, ActionStatus::Executed);
        }
        rig->start();
        QVERIFY(!wasNoticed());
    }
};

BELAY_TEST(RestoreTest)
#include "restore_test.moc"
