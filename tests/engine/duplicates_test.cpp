#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

class DuplicatesTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    Action proposeAs(const QString& name, const ProposeAction& command)
    {
        return must(sendTo(*rig->host().connect({name, Role::Agent}), command));
    }

    static ProposeAction take(int amount) { return {"take", taking("nuts", amount)["params"]}; }
    static ProposeAction edit(const char* sql) { return {"edit_rows", {{"sql", sql}}}; }

    QString flagsOn(const ActionId& id)
    {
        return rig->get(GetAction{id}).remarks.filter("Possible duplicate").join('\n');
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { rig.reset(); }

    void aClientGetsItsOpenCardAgainUntilThatEnds()
    {
        const ActionId card = proposeAs("bot", take(5)).id;
        rig->start();
        rig->shop().run("UPDATE stock SET quantity = 90 WHERE item = 'nuts'");
        QCOMPARE(proposeAs("bot", {"take", take(5).params, "In other words."}).id, card);
        QCOMPARE(rig->trail(card), QStringList({"proposed", "repeated"}));
        QVERIFY(proposeAs("bot", take(6)).id != card);

        must(rig->send(RejectAction{card}));
        const Action afresh = proposeAs("bot", take(5));
        QVERIFY(afresh.id != card);
        QCOMPARE(flagsOn(afresh.id), "");
        QCOMPARE(rig->get(VerifyAudit{}).problem, "");
    }

    void aSessionGetsItsOpenCardAgainAndAnotherSessionItsOwn()
    {
        const Json call = taking("nuts", 5);
        rig->model().script({Turn::calls("propose_action", call).andCalls("propose_action", call),
                             Turn::calls("propose_action", call), Turn::says("Done.")});
        const SessionId session = rig->ask().id;
        QVERIFY(waitUntil([&] { return rig->transcript(session).back().role == MessageRole::Tool; }));
        const ActionId card = rig->get(ListActions{}).items.at(0).id;
        const Json told = must(parseJson(rig->transcript(session).back().text.toUtf8()));
        QCOMPARE(told["status"], "proposed");
        QCOMPARE(stringIn(told["id"]), card.text);
        QCOMPARE(rig->get(ListActions{}).items.size(), 1U);

        VERIFY_CONTAINS(flagsOn(rig->ask().pendingActions.at(0)), card.text);
        rig->approve(card);
        QCOMPARE(rig->rest(session).answer, "Done.");
        QCOMPARE(rig->quantityOf("nuts"), 95);
    }

    void aCardThatIsApprovedButHasNotRunIsStillTheSameCard()
    {
        const ActionId card = proposeAs("bot", take(5)).id;
        must(rig->send(ApproveAction{.id = card, .tokenDigest = "not shown yet"}));
        QCOMPARE(proposeAs("bot", take(5)).id, card);
    }

    void anotherProposersCardAndTheFirstAreBothFlagged_data()
    {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("second");
        QTest::addColumn<bool>("same");
        const auto row = [](const char* name, const QString& first, const QString& second, bool same) {
            QTest::newRow(name) << first << second << same;
        };
        const QString payment = "INSERT INTO payments (payee, amount) VALUES ('Acme', 10.99)";
        row("word for word", payment, payment, true);
        row("spelt otherwise", payment, "insert into payments (amount, payee) select 10.99, 'Acme'", true);
        row("another amount", payment, "INSERT INTO payments (payee, amount) VALUES ('Acme', 1099)", false);
        const QString debit = "UPDATE stock SET quantity = quantity - 5 WHERE item = 'nuts'";
        row("a balance", debit, "UPDATE stock SET quantity = -5 + quantity WHERE item = 'nuts'", true);
        row("another row", debit, "UPDATE stock SET quantity = quantity - 5 WHERE item = 'bolts'", false);
    }

    void anotherProposersCardAndTheFirstAreBothFlagged()
    {
        QFETCH(QString, first);
        QFETCH(QString, second);
        QFETCH(bool, same);
        rig->shop().run("CREATE TABLE payments (id INTEGER PRIMARY KEY, payee TEXT, amount REAL)");
        const ActionId one = proposeAs("bot", edit(qPrintable(first))).id;
        const ActionId other = proposeAs("script", edit(qPrintable(second))).id;
        QVERIFY(one != other);
        QCOMPARE(flagsOn(one).contains(other.text), same);
        QCOMPARE(flagsOn(other).contains(one.text), same);

        rig->approve(one);
        const QString ran = one.text + " did the same, and has been executed";
        QCOMPARE(flagsOn(other).contains(ran), same);
        rig->start();
        QCOMPARE(flagsOn(proposeAs("third", edit(qPrintable(second))).id).contains(ran), same);
    }

    void theReplacementOfACardThatItsTwinMadeStaleIsFlagged()
    {
        const ActionId one = proposeAs("bot", take(5)).id;
        const ActionId other = proposeAs("script", take(5)).id;
        rig->approve(one);
        VERIFY_CONTAINS(flagsOn(rig->approve(other).replacedBy), one.text + " did the same");
    }

    void anEditIntoARepeatIsFlagged()
    {
        const ActionId ran = rig->approve(rig->propose("nuts", 5).id).id;
        VERIFY_CONTAINS(flagsOn(must(rig->send(EditAction{rig->propose("nuts", 6).id, {{"amount", 5}}})).id), ran.text);
    }

    void whatWasUndoneOrRanLongAgoIsNoDuplicate()
    {
        const ActionId undone = rig->approve(rig->propose("nuts", 5).id).id;
        rig->approve(must(rig->send(UndoAction{undone})).id);
        const Action again = rig->propose("nuts", 5);
        QCOMPARE(flagsOn(again.id), "");
        rig->approve(again.id);
        rig->advanceClock(25h);
        QCOMPARE(flagsOn(rig->propose("nuts", 5).id), "");
    }
};

BELAY_TEST(DuplicatesTest)
#include "duplicates_test.moc"
