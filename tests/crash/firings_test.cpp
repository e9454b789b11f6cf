#include "models/base/digest.h"
#include "tests/support/program.h"
#include "tests/support/rig/rig.h"

#include <QNetworkProxy>
#include <QNetworkReply>
#include <csignal>

using namespace belay;
using namespace belay::test;

class FiringsTest : public QObject
{
    Q_OBJECT

    static constexpr auto hookSecret = "the-hooks-secret";
    static constexpr auto ownerKey = "the-owners-key";

    /// A schedule that is overdue, a watch with new rows, and a hook.
    static void prepare(Rig& rig)
    {
        rig.model().respondWith([](const SeenRequest& /*request*/) { return Turn::says("Done."); });
        rig.configure({{"automations",
                        {{"due", {{"schedule", "0 0 29 2 *"}, {"prompt", "Go."}}},
                         {"hook", {{"hook", true}, {"prompt", "Go."}}}}}});
        rig.advanceClock(-std::chrono::days(9 * 366));
        rig.start();
        must(rig.send(AddToken{
            .tokenName = "tickets", .role = Role::Hook, .digest = digestOf(hookSecret), .automation = "hook"}));
        rig.stop();
        rig.configure(
            {{"automations", {{"watch", {{"watch", {{"sql", "SELECT item FROM stock"}}}, {"prompt", "Go."}}}}}});
    }

    /// Null if the server has gone.
    static Json call(int port, const char* method, const QString& path, const char* secret)
    {
        QNetworkAccessManager network;
        network.setProxy(QNetworkProxy::NoProxy);
        QNetworkRequest request(QUrl(QString("http://127.0.0.1:%1%2").arg(port).arg(path)));
        request.setRawHeader("Authorization", QByteArray("Bearer ") + secret);
        request.setRawHeader("Idempotency-Key", "7");
        QNetworkReply* reply = network.sendCustomRequest(request, method);
        const bool came =
            waitUntil([reply] { return reply->isFinished(); }) && reply->error() == QNetworkReply::NoError;
        return came ? must(parseJson(reply->readAll())) : Json();
    }

    /// Calls the hook as a sender that retries does, and waits for the three reports. False if the server is killed.
    static bool serveUntilDone(const Rig& rig, ProgramOptions options)
    {
        options.environment["OPERATOR_KEY"] = ownerKey;
        Program server({"serve", "-w", rig.folder(), "--port", "0"}, options);
        if (server.waitFor("\n")) {
            const int port = QUrl(server.output().trimmed()).port();
            const auto isDone = [port] {
                const Json reports = call(port, "GET", "/reports", ownerKey);
                return reports.is_null() || reports.at("sessions").size() >= 3;
            };
            if (!call(port, "POST", "/automations/hook/run", hookSecret).is_null() && !waitUntil(isDone))
                abortTest("The runs are stuck. " + server.errors());
            server.sendSignal(SIGTERM);
        }
        return server.waitForExit().status == 0;
    }

private slots:
    void aKillAtAnyBoundaryLeavesOneSessionForEachFiring()
    {
        int boundary = 1;
        for (;; ++boundary) {
            Rig rig;
            prepare(rig);
            const bool survived = serveUntilDone(
                rig, {.environment = {{"LD_PRELOAD", BELAY_TRIPWIRE}, {"TRIPWIRE", QString::number(boundary)}}});
            QVERIFY(survived || serveUntilDone(rig, {}));

            Database store(rig.storePath());
            const QString state = stringIn(
                store.value("SELECT group_concat(channel || ' ' || status || ' ' || (SELECT count(*) FROM events WHERE "
                            "session = id "
                            "AND type = 'automation_fired'), ', ') FROM (SELECT * FROM sessions ORDER BY channel)"));
            QVERIFY2(state == "automation:due completed 1, automation:hook completed 1, automation:watch completed 1",
                     qPrintable(QString("Killed at boundary %1: %2").arg(boundary).arg(state)));
            if (survived)
                break;
        }
        qInfo("Killed at %d boundaries.", boundary - 1);
        QVERIFY(boundary > 10);
    }
};

BELAY_TEST(FiringsTest)
#include "firings_test.moc"
