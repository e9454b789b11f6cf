#include "tests/support/serving/serve.h"
#include "tests/support/serving/served_rig.h"

#include <QRegularExpression>

#include <csignal>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace belay;
using namespace belay::test;

class LogTest : public QObject
{
    Q_OBJECT

private slots:
    void itTellsOfEachEventAndOfNoData()
    {
        Rig rig;
        rig.model().script({Turn::calls("run_sql", {{"sql", "SELECT item AS private_alias FROM stock"}}),
                            Turn::calls("propose_action", taking("bolts", 7)), Turn::fails(400, "private complaint")});
        // It names another stream, as when it is inherited.
        Serve serve(rig, {}, {.environment = {{"JOURNAL_STREAM", "1:1"}}});
        const auto connection = connectTo(serve.link);
        const SessionId session = must(sendTo(*connection, StartSession{.prompt = "A private prompt."})).id;
        QVERIFY(waitUntil([&] { return !must(queryOf(*connection, ListActions{})).items.empty(); }));
        const ActionId card = must(queryOf(*connection, ListActions{})).items.front().id;
        must(sendTo(*connection, ApproveAction{card}));
        QVERIFY(
            waitUntil([&] { return must(queryOf(*connection, GetSession{session})).status == SessionStatus::Failed; }));
        QCOMPARE(RawClient(serve.port()).ask(httpRequest("GET /private-token/actions")).status, 401);
        const qsizetype events = std::ssize(must(queryOf(*connection, ListEvents{})).items);

        serve.program.sendSignal(SIGTERM);
        const QString lines = serve.program.waitForExit().err;
        QCOMPARE(lines.count(" belay.audit: "), events);
        VERIFY_CONTAINS(lines,
                        QRegularExpression("Z info belay.audit: action_approved seq=\\d+ session=\"" + session.text
                                           + "\" action=\"" + card.text + "\" actor=\"owner\"\n"));
        VERIFY_CONTAINS(lines, "warning belay.audit: session_failed");
        VERIFY_CONTAINS(lines, "was refused: unauthorized");
        for (const QString& secret : QStringList{serve.token(), "private", "bolts", "screws", "770011", "is needed"})
            QVERIFY2(!lines.contains(secret), qPrintable(secret + " is in " + lines));
    }

    void theJournalGetsPrioritiesInPlaceOfTimes()
    {
        const Rig rig;
        const QByteArray path = (rig.folder() + "/journal").toUtf8();
        writeFile(path, {});
        struct stat file = {};
        QCOMPARE(stat(path.constData(), &file), 0);
        const Serve serve(rig, {},
                          {.environment = {{"JOURNAL_STREAM", QString("%1:%2").arg(file.st_dev).arg(file.st_ino)}},
                           .confine = [&path] { dup2(open(path.constData(), O_WRONLY | O_APPEND), STDERR_FILENO); }});
        must(sendTo(*connectTo(serve.link), StartSession{}));
        VERIFY_CONTAINS(QString::fromUtf8(readFile(path)), "\n<6>belay.audit: session_started seq=1 ");
    }

    void anotherCommandLogsNothing()
    {
        const Rig rig;
        const Exit exit = runBelay({"actions", "propose", "take", "--params", toText(taking("nuts", 3)["params"]), "-w",
                                    rig.folder(), "--json"});
        QCOMPARE(exit.json()["status"], Json("proposed"));
        QVERIFY2(!exit.err.contains("action_proposed"), qPrintable(exit.err));
    }
};

BELAY_TEST(LogTest)
#include "log_test.moc"
