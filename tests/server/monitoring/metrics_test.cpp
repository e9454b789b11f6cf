#include "app/server/host/monitor.h"
#include "tests/support/serving/served_rig.h"

#include <QProcess>
#include <QScopeGuard>

#include <csignal>

#include <sys/resource.h>

using namespace belay;
using namespace belay::test;

class MetricsTest : public QObject
{
    Q_OBJECT

    /// -1 if there is no such series.
    static double sampleIn(const QByteArray& text, const QByteArray& series)
    {
        for (const QByteArray& line : text.split('\n')) {
            if (line.startsWith(series + ' '))
                return line.mid(series.size() + 1).toDouble();
        }
        return -1;
    }

    static QString complaintsOfPromtool(const QByteArray& text)
    {
        QProcess promtool;
        promtool.setProcessChannelMode(QProcess::MergedChannels);
        promtool.start("promtool", {"check", "metrics"});
        promtool.write(text);
        promtool.closeWriteChannel();
        if (!promtool.waitForFinished(-1))
            return "promtool did not run: " + promtool.errorString();
        return promtool.exitCode() == 0 ? QString() : "It failed: " + QString::fromUtf8(promtool.readAll());
    }

private slots:
    void theyCountWhatHappened()
    {
        ServedRig rig;
        rig.serve();
        const QString viewer = rig.addToken("prometheus", Role::Viewer);
        QCOMPARE(sampleIn(rig.call("GET /metrics", {}, viewer).body, "belay_oldest_card_age_seconds"), 0.0);

        rig.model().script({Turn::calls("run_sql", {{"sql", "SELECT nonsense"}}), Turn::says("Done.")});
        rig.ask();
        rig.approve(rig.propose("bolts", 1).id);
        rig.propose("nuts", 1);
        rig.advanceClock(std::chrono::hours(2));
        rig.propose("nuts", 2);
        QVERIFY(QFile::rename(rig.shopPath(), rig.shopPath() + ".away"));
        QVERIFY(waitUntil([&] { return !rig.send(ProposeAction{"take", taking("nuts", 2)["params"]}); }));

        HttpReply reply = rig.call("GET /metrics", {}, viewer);
        QCOMPARE(reply.headers["content-type"], "text/plain; version=0.0.4; charset=utf-8");
        QCOMPARE(complaintsOfPromtool(reply.body), "");
        const auto sample = [&reply](const QByteArray& series) { return sampleIn(reply.body, series); };
        const QByteArray model = "model=\"" + QString(fakeModel).toUtf8() + "\"}";
        QCOMPARE(sample("belay_cards_waiting"), 2.0);
        QCOMPARE(static_cast<int>(sample("belay_oldest_card_age_seconds") / 3'600), 2);
        QCOMPARE(sample("belay_action_outcomes_total{outcome=\"executed\"}"), 1.0);
        QCOMPARE(sample("belay_action_outcomes_total{outcome=\"failed\"}"), 0.0);
        QCOMPARE(sample("belay_events_total{type=\"action_proposed\"}"), 3.0);
        QCOMPARE(sample("belay_model_calls_total{" + model), 2.0);
        QCOMPARE(sample("belay_model_tokens_total{direction=\"input\"," + model), 2.0 * fakeInputTokens);
        QCOMPARE(sample("belay_model_tokens_total{direction=\"output\"," + model), 2.0 * fakeOutputTokens);
        QCOMPARE(sample("belay_source_errors_total{code=\"unavailable\",source=\"shop\"}"), 1.0);
        QCOMPARE(reply.body.count("belay_source_errors_total{"), 1);
        QVERIFY(sample("belay_commit_duration_seconds_count") >= 6);
    }

    void namesStayTextAndAreFew()
    {
        Monitor monitor(currentTime);
        for (int number = 0; number < 80; ++number) {
            const QString name = QString::number(number) + "\"} 1\nforged{a=\"\\";
            monitor.noteEvent({.type = EventType::ModelReplied, .details = {{"model", name}}});
        }
        const QByteArray text = monitor.metrics({.pendingActions = 1}, std::nullopt);
        QCOMPARE(complaintsOfPromtool(text), "");
        QVERIFY(!complaintsOfPromtool(text + "forged{\n").isEmpty());
        QVERIFY(!text.contains("\nforged"));
        QCOMPARE(text.count("\nbelay_model_calls_total{"), 51);
        QCOMPARE(sampleIn(text, "belay_model_calls_total{model=\"other\"}"), 30.0);
    }

    void healthFailsWhileNothingCanBeCommittedAndMendsUnasked()
    {
        ServedRig rig;
        rig.serve();
        QCOMPARE(rig.call("GET /health", {}, {}).status, 200);
        {
            std::signal(SIGXFSZ, SIG_IGN);
            rlimit before{};
            getrlimit(RLIMIT_FSIZE, &before);
            const rlimit none{0, before.rlim_max};
            setrlimit(RLIMIT_FSIZE, &none);
            const auto room = qScopeGuard([before] { setrlimit(RLIMIT_FSIZE, &before); });

            QVERIFY(!rig.send(StartSession{}));
            QVERIFY(
                waitUntil([&] { return sampleIn(rig.call("GET /metrics").body, "belay_commit_failures_total") > 1; }));
            const HttpReply health = rig.call("GET /health", {}, {});
            QCOMPARE(health.status, 503);
            QCOMPARE(health.json()["status"], Json("unhealthy"));
            QCOMPARE(health.json()["active_heists"], Json(0));
        }
        QVERIFY(waitUntil([&] { return rig.call("GET /health", {}, {}).status == 200; }));
        QCOMPARE(rig.get(GetWorkspace{}).overview.problem, "");
        QVERIFY(rig.get(ListEvents{}).items.empty());
    }

    void aFaultInTheConfigurationLeavesItHealthy()
    {
        ServedRig rig;
        rig.serve();
        rig.configure({{"sauces", 1}});
        VERIFY_CONTAINS(rig.get(GetWorkspace{}).overview.problem, "sauces");
        QCOMPARE(rig.call("GET /health").status, 200);
    }
};

BELAY_TEST(MetricsTest)
#include "metrics_test.moc"
