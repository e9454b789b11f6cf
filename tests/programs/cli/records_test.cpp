#include "models/base/digest.h"
#include "tests/programs/cli/project.h"

#include <sys/stat.h>

using namespace belay;
using namespace belay::test;

class RecordsTest : public QObject
{
    Q_OBJECT

private slots:
    void aCardTellsValuesApartAndLinesUpWideText()
    {
        const Project project =
            Project::withData("CREATE TABLE t (id INTEGER PRIMARY KEY, name, v);"
                              "INSERT INTO t VALUES (1, '東京', NULL), (2, 'Rome', 5), (3, 'Oslo', 'a')");
        const QString id =
            project.proposeEdit("UPDATE t SET v = CASE id WHEN 1 THEN 'NULL' WHEN 2 THEN '5' ELSE '' END");
        VERIFY_CONTAINS(project.run({"actions", "show", id}).out,
                        "│   ~  1 東京  v  NULL  →  \"NULL\"\n"
                        "│   ~  2 Rome  v  5     →  \"5\"\n"
                        "│   ~  3 Oslo  v  a     →  \"\"\n");
    }

    void jsonGivesAPageAndATableGivesEverything()
    {
        const Project project = Project::withDemoData();
        Turn manyCalls;
        for (int call = 0; call < 240; ++call)
            manyCalls = manyCalls.andCalls("run_sql", {{"sql", QString("SELECT %1").arg(call)}});
        FakeModelServer server;
        server.script({manyCalls, manyCalls, manyCalls, manyCalls, manyCalls, Turn::says("Done.")});
        project.useModel(server);
        project.configure(json(R"({"providers": {"fake": {"context_tokens": 1000000}}})"));
        project.reply({"ask", "Count."});
        const auto events = project.reply({"audit", "verify"})["events"].get<qsizetype>();
        QVERIFY(events > 1200);

        Json first = project.reply({"audit", "list"});
        QCOMPARE(first["events"].size(), 100U);
        Json second = project.reply({"audit", "list", "--after", toText(first["next"]), "--limit", "2"});
        QCOMPARE(second["events"].size(), 2U);
        QCOMPARE(second["events"][0]["seq"], Json(101));

        QCOMPARE(project.run({"audit", "list"}).out.count('\n'), events + 1);
        QCOMPARE(project.run({"audit", "export"}).out.count('\n'), events);
        QCOMPARE(project.reply({"audit", "export"})["events"].size(), static_cast<std::size_t>(events));
        const Exit limited = project.run({"audit", "list", "--limit", "3"});
        QCOMPARE(limited.out.count('\n'), 4);
        VERIFY_CONTAINS(limited.err, "--after 3");
    }

    void actionsAreFilteredByStatus()
    {
        const Project project = Project::withDemoData();
        VERIFY_CONTAINS(project.run({"actions", "list"}).out, "Nothing has been proposed yet.");
        const QString rejected = project.proposeTransfer(1);
        const QString pending = project.proposeTransfer(2);
        project.reply({"actions", "reject", rejected});
        const QString table = project.run({"actions", "list", "--status", "proposed,stale"}).out;
        QVERIFY(table.contains(pending) && !table.contains(rejected));
        Json page = project.reply({"actions", "list", "--status", "rejected"});
        QCOMPARE(page,
                 Json({{"actions", Json::array({project.reply({"actions", "show", rejected})})}, {"next", nullptr}}));
    }

    void jsonLinesHoldWholeEventsAndTheirRows()
    {
        const Project project = Project::withDemoData();
        const QString id = project.proposeTransfer(5);
        const Json previewed = project.reply({"actions", "show", id})["changes"];
        const Json written = project.reply({"actions", "approve", id})["changes"];
        project.reply({"actions", "reject", project.proposeTransfer(6)});

        Json expected = project.reply({"audit", "list", "--action", id})["events"];
        expected[0]["changes"] = previewed;
        expected[2]["changes"] = written;
        QCOMPARE(project.reply({"audit", "export", "--action", id, "--output", "a.jsonl"})["events"], Json(3));
        Json exported;
        for (const QByteArray& line : readFile(project.path("a.jsonl")).trimmed().split('\n'))
            exported.push_back(must(parseJson(line)));
        QCOMPARE(exported, expected);

        QString previous;
        for (Json line : exported) {
            const QString hash = stringIn(line["hash"]);
            line.erase("hash");
            line.erase("changes");
            QCOMPARE(digestOf(previous.toLatin1() + toBytes(line)), hash);
            previous = hash;
        }
    }

    void csvCellsStayText()
    {
        const Project project = Project::withDemoData();
        project.reply({"actions", "reject", project.proposeTransfer(5), "--reason", "a \"b\", é"});
        project.reply({"rules", "add", "deny", "run_sql", "--name=-cmd"});
        VERIFY_CONTAINS(project.run({"audit", "export", "--output", "a.csv"}).out, "Wrote 3 events to a.csv.");
        const QByteArray csv = readFile(project.path("a.csv"));
        QVERIFY(csv.startsWith("\xEF\xBB\xBFseq,time,type,"));
        QCOMPARE(csv.count("\r\n"), 4);
        VERIFY_CONTAINS(csv, ",\"'-cmd: ");
        VERIFY_CONTAINS(csv, "a \"\"b\"\", é\",");
    }

    void whatHoldsRowsIsItsOwnersAlone()
    {
        const Project project = Project::withDemoData();
        ProgramOptions options = project.options();
        options.confine = [] { umask(0); };
        const auto share = [&project](const QString& name) {
            return QFile::setPermissions(project.path(name), QFile::Permissions(0x7777));
        };
        QVERIFY(QDir(project.path()).mkdir(".belay") && share(".belay"));
        VERIFY_EXIT(runBelay({"ask", sendWater}, options), 0);
        const QString session = stringIn(project.reply({"sessions", "list"})["sessions"][0]["id"]);
        writeFile(project.path("old.jsonl"), "An earlier export.");
        QVERIFY(share("old.jsonl"));

        QStringList files{".belay", ".belay/store.db", "ops.db"};
        for (const QStringList& words :
             {QStringList{"audit", "export", "--output", "new.csv"},
              QStringList{"audit", "export", "--output", "old.jsonl"},
              QStringList{"sessions", "export", session, "--output", "talk.md"}, QStringList{"backup", "copy.db"}}) {
            VERIFY_EXIT(runBelay(words, options), 0);
            files << words.last();
        }
        for (const QStringList& words : {QStringList{"audit", "export"}, QStringList{"sessions", "export", session},
                                         QStringList{"actions", "export", project.newestAction()}}) {
            options.outputFile = project.path(words.first());
            VERIFY_EXIT(runBelay(words, options), 0);
            files << words.first();
        }
        for (const QString& name : files) {
            const QFileInfo file(project.path(name));
            QVERIFY2(file.size() > 0 && !(file.permissions() & QFile::Permissions(0x77)), qPrintable(name));
        }
    }

    void verifyExposesAChangedOrCutAudit()
    {
        const Project project = Project::withDemoData();
        project.reply({"actions", "approve", project.proposeTransfer(5)});
        const QString head = stringIn(project.reply({"audit", "verify"})["head"]);
        VERIFY_CONTAINS(project.run({"audit", "verify"}).out, "Head: " + head);
        VERIFY_EXIT(project.run({"audit", "verify", "--head", head.toUpper()}), 0);

        Database(project.path(".belay/store.db")).run("DELETE FROM events WHERE seq = 3");
        VERIFY_EXIT(project.run({"audit", "verify", "--head", head}), 1);
        Database(project.path(".belay/store.db")).run("DELETE FROM events WHERE seq = 1");
        const Exit broken = project.run({"audit", "verify", "--json"});
        VERIFY_EXIT(broken, 1);
        QCOMPARE(broken.json()["ok"], Json(false));
    }
};

BELAY_TEST(RecordsTest)
#include "records_test.moc"
