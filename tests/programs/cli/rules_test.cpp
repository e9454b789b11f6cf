#include "tests/support/program.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>

using namespace belay;
using namespace belay::test;

class RuleVerbsTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    Exit belayHere(const QStringList& words) { return runBelay(words + QStringList{"-w", m_folder.filePath("demo")}); }
    Json send(const QString& amount)
    {
        return belayHere({"ask", "Send " + amount + " water from DEP-1 to UNIT-1", "--json"}).json();
    }

private slots:
    void initTestCase() { VERIFY_EXIT(runBelay({"init", m_folder.filePath("demo"), "--demo"}), 0); }

    void aCardMakesARuleThatCanBeListedAndRevoked()
    {
        const QString card = stringIn(send("5")["pending_actions"].at(0));
        VERIFY_EXIT(belayHere({"actions", "approve", card, "--allow", "always"}), 0);
        QCOMPARE(send("6")["status"], "completed");
        VERIFY_CONTAINS(belayHere({"rules", "list"}).out,
                        QRegularExpression("allow \\w+ for ops, 20 times an hour +always"));

        const QString name = stringIn(belayHere({"rules", "list", "--json"}).json()["rules"].at(0)["name"]);
        VERIFY_CONTAINS(belayHere({"audit", "list"}).out, "rule:" + name);
        VERIFY_EXIT(belayHere({"rules", "revoke", name}), 0);
        VERIFY_EXIT(belayHere({"rules", "revoke", name}), 1);
        QCOMPARE(send("7")["pending_actions"].size(), 1U);
    }

    void aRuleByEffectNeedsBothOfItsBounds()
    {
        const QStringList words{"rules", "add", "allow", "edit_rows", "--max-rows", "5", "--minutes", "60"};
        VERIFY_CONTAINS(belayHere(words).err, "effect.columns");
        VERIFY_CONTAINS(belayHere(words + QStringList{"--columns", "Orders.ShippedDate"}).out,
                        "at most 5 rows of Orders.ShippedDate, until");
        VERIFY_EXIT(belayHere({"rules", "add", "permit", "edit_rows"}), 2);
        VERIFY_CONTAINS(belayHere(words + QStringList{"--columns", "a.b", "--max-per-hour", "3"}).out,
                        "3 times an hour");
    }

    void aRuleIsTriedAndThenBindsWhoeverMadeIt()
    {
        const QStringList rule{"ask", "transfer_supply", "--arguments", R"({"amount": {"above": 5}})", "--approvals",
                               "2",   "--from",          "leads"};
        VERIFY_CONTAINS(belayHere(QStringList{"rules", "try"} + rule).out,
                        "Of 3 cards in the last 30 days, it would have held for 2 approvals: 2.");
        VERIFY_EXIT(belayHere({"tokens", "add", "lee-1", "--role", "operator", "--person", "lee", "--group", "leads",
                               "--group", "night shift", "--days", "7"}),
                    0);
        VERIFY_CONTAINS(belayHere({"tokens", "list"}).out,
                        QRegularExpression("lee-1 +operator +lee +leads, night shift"));
        VERIFY_CONTAINS(belayHere(QStringList{"rules", "add"} + rule).out, "2 approvals from leads");

        const QString card = stringIn(send("8")["pending_actions"].at(0));
        VERIFY_CONTAINS(belayHere({"actions", "show", card}).out, "Waits for 2 of leads");
        VERIFY_CONTAINS(belayHere({"actions", "list", "--mine"}).out, "Nothing waits for you.");
        VERIFY_EXIT(belayHere({"actions", "approve", card}), 1);
        VERIFY_EXIT(belayHere({"actions", "approve", card, "--break-glass", "Nobody answers."}), 0);
        VERIFY_CONTAINS(belayHere({"actions", "show", card}).out, "broke the glass");
    }

    void aRuleThatCanMatchNothingIsRefused()
    {
        const Exit exit = belayHere({"rules", "add", "deny", "transfer_suply"});
        QVERIFY(exit.err.contains(R"(Did you mean "transfer_supply")"));
        QVERIFY(!belayHere({"rules", "list"}).out.contains("suply"));
    }
};

BELAY_TEST(RuleVerbsTest)
#include "rules_test.moc"
