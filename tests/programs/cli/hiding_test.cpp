#include "tests/programs/cli/project.h"

using namespace belay;
using namespace belay::test;

/// What `init` and `check` tell an operator of a database before any agent has seen it.
class HidingTest : public QObject
{
    Q_OBJECT

    static constexpr auto users =
        "CREATE TABLE users (id INT PRIMARY KEY, phone TEXT, password_hash TEXT, api_key TEXT, tokens_used INT);";

    static QStringList findings(const Project& project, const QString& kind)
    {
        QStringList found;
        const Json report = project.reply({"check"});
        for (const Json& finding : report.at("checks")) {
            if (stringIn(finding["kind"]) == kind)
                found << stringIn(finding["name"]) + ": " + stringIn(finding["message"]);
        }
        return found;
    }

private slots:
    void initSaysWhatItHidAndHowToShowIt()
    {
        const QTemporaryDir folder;
        Database(folder.filePath("shop.db")).run(users);
        const Exit made = runBelay({"init", "first", "--data", "shop.db"}, {.folder = folder.path()});
        VERIFY_EXIT(made, 0);
        VERIFY_CONTAINS(made.out, "users.password_hash, users.api_key.");
        VERIFY_CONTAINS(made.out, "\"show\"");
        QCOMPARE(
            runBelay({"init", "second", "--data", "shop.db", "--json"}, {.folder = folder.path()}).json()["hidden"],
            json(R"(["users.password_hash", "users.api_key"])"));
        QVERIFY(!runBelay({"init", "third", "--demo"}, {.folder = folder.path()}).out.contains("\"show\""));
    }

    void checkListsWhatIsHiddenWithoutBeingUnderHide()
    {
        const Project project = Project::withData(users);
        VERIFY_CONTAINS(findings(project, "hide").join('\n'), "users.password_hash, users.api_key.");

        project.configure(json(R"({"sources": {"shop": {"hide": ["users.phone", "users.password_hash"]}}})"));
        const QStringList hidden = findings(project, "hide");
        QCOMPARE(hidden.size(), 3);
        QCOMPARE(hidden[1], "users.password_hash: hidden from models");
        VERIFY_CONTAINS(hidden[2], ": users.api_key.");

        project.configure(json(R"({"sources": {"shop": {"hide": [], "show": ["users.api_key", "users.apikey"]}}})"));
        VERIFY_CONTAINS(findings(project, "hide").join('\n'), ": users.password_hash.");
        VERIFY_CONTAINS(findings(project, "advice").join('\n'), "\"users.apikey\" names no column");
    }

    void checkNamesWhatCouldNotBeUndone()
    {
        const Project project =
            Project::withData("CREATE TABLE ledger (id INT PRIMARY KEY); CREATE TRIGGER keep BEFORE DELETE ON ledger "
                              "BEGIN SELECT RAISE(ABORT, 'It only grows'); END");
        const Exit checked = project.run({"check"});
        VERIFY_EXIT(checked, 0);
        VERIFY_CONTAINS(checked.out, "inserts into ledger cannot be undone");
        VERIFY_CONTAINS(checked.out, "1 warning");
    }
};

BELAY_TEST(HidingTest)
#include "hiding_test.moc"
