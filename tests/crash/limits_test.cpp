#include "tests/support/serving/serve.h"
#include "tests/support/serving/served_rig.h"

#include <sys/resource.h>

using namespace belay;
using namespace belay::test;

/// Each limit, at its value and far past it, against a real server that the system ends if it is greedy.
class LimitsTest : public QObject
{
    Q_OBJECT

    static constexpr auto endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT %1 FROM n";

    static ProgramOptions capped()
    {
        // A sanitiser reserves terabytes, and takes many times as long.
        if (BELAY_SANITIZED)
            return {};
        return {.confine = [] {
            const rlimit memory{512 * mebibyte, 512 * mebibyte};
            const rlimit seconds{30, 30};
            setrlimit(RLIMIT_DATA, &memory);
            setrlimit(RLIMIT_CPU, &seconds);
        }};
    }

    auto send(const auto& command) { return sendTo(*m_connection, command); }
    auto get(const auto& query) { return must(queryOf(*m_connection, query)); }

    HttpReply post(const QByteArray& body, QByteArrayList headers = {})
    {
        headers << "Authorization: Bearer " + m_server->token().toUtf8();
        return RawClient(m_server->port()).ask(httpRequest("POST /sessions", headers, body));
    }

    Session ask()
    {
        Session session = must(send(StartSession{.prompt = "Go."}));
        if (!waitUntil([&] { return !(session = get(GetSession{session.id})).working; }))
            abortTest("The session never came to rest.");
        return session;
    }

    SeenResult resultOf(const QString& sql)
    {
        m_rig->model().script({Turn::calls("run_sql", {{"sql", sql}}), Turn::says("Read.")});
        ask();
        return m_rig->model().lastRequest().results.at(0);
    }

    Result<Dashboard> publish(const Json& widget, int count = 1, const QString& title = "All")
    {
        return send(SaveDashboard{.spec = {{"title", title}, {"widgets", Json::array_t(count, widget)}}});
    }

    std::unique_ptr<Rig> m_rig;
    std::unique_ptr<Serve> m_server;
    std::unique_ptr<RemoteConnection> m_connection;

private slots:
    void init()
    {
        m_rig = std::make_unique<Rig>();
        m_server = std::make_unique<Serve>(*m_rig, QStringList(), capped());
        m_connection = connectTo(m_server->link);
        QVERIFY(reaches(*m_connection, ConnectionState::Connected));
    }

    void cleanup()
    {
        QVERIFY2(m_server->program.isRunning(), qPrintable(m_server->program.errors()));
        QVERIFY(get(VerifyAudit{}).ok);
        m_connection.reset();
        m_server.reset();
    }

    void aRequest()
    {
        QCOMPARE(post(QByteArray("{}").leftJustified(maxInputBytes)).status, 201);
        VERIFY_CONTAINS(post({}, {"Content-Length: 8000000000"}).message(), "limit of 4 MiB");
        QCOMPARE(post("{}", {"X-Padding: " + QByteArray(60 * kibibyte, 'x')}).status, 201);
        VERIFY_CONTAINS(post("{}", {"X-Padding: " + QByteArray(mebibyte, 'x')}).message(), "limit of 64 KiB");

        const auto nested = [](int depth) {
            return R"({"labels": {"a": )" + QByteArray(depth - 2, '[') + QByteArray(depth - 2, ']') + "}}";
        };
        QVERIFY(!post(nested(64)).body.contains("deeper"));
        for (const int depth : {65, 2'000'000})
            VERIFY_CONTAINS(post(nested(depth)).message(), "limit of 64");
    }

    void aWebSocketMessage()
    {
        SocketClient client(m_server->port(), '/' + m_server->token() + "/ws");
        QCOMPARE(client.next()["type"], Json("connected"));
        client.socket().sendTextMessage(QString(8 * mebibyte, ' '));
        QVERIFY(client.waitForClose());
    }

    void theConfiguration()
    {
        const Rig rig;
        const QString path = rig.folder() + "/belay.json";
        writeFile(path, readFile(path).leftJustified(maxInputBytes));
        VERIFY_EXIT(runBelay({"actions", "list", "-w", rig.folder()}, capped()), 0);
        QVERIFY(QFile::resize(path, 8192 * mebibyte));
        VERIFY_CONTAINS(runBelay({"actions", "list", "-w", rig.folder()}, capped()).err, "limit of 4 MiB");
    }

    void aQuery()
    {
        const Json rows = resultOf(QString(endless).arg("i")).json();
        QCOMPARE(rows["rows"].size(), 1000U);
        QVERIFY(rows.contains("cut"));

        const Json table{{"type", "table"}, {"title", "N"}, {"query", {{"sql", QString(endless).arg("i")}}}};
        const WidgetData data = get(ReadWidget{must(publish(table)).id});
        QCOMPARE(data.rows.size(), 10'000U);
        QVERIFY(data.cut);

        VERIFY_CONTAINS(resultOf(QString(endless).arg("count(*)")).text, "time limit of 10 s");
    }

    void aProposal()
    {
        m_rig->configure({{"limits", {{"query_seconds", 600}, {"lock_seconds", 600}}}});
        const auto inserting = [this](int rows) {
            const QString sql = QString("INSERT INTO stock (item, quantity) %1 LIMIT %2")
                                    .arg(QString(endless).arg("i, 1"), QString::number(rows));
            return send(ProposeAction{"edit_rows", {{"sql", sql}}});
        };
        for (const int rows : {10'001, 1'000'000'000})
            VERIFY_ERROR(inserting(rows), ErrorCode::LimitExceeded, "limit of 10,000 rows");
        const Action card = must(inserting(10'000));
        QCOMPARE(card.expiresAt - card.createdAt, Milliseconds(std::chrono::hours(24)));
        must(send(ApproveAction{card.id}));
        QVERIFY(waitUntil([&] { return get(GetAction{card.id}).status == ActionStatus::Executed; }));
        QCOMPARE(m_rig->shop().value("SELECT count(*) FROM stock"), Json(10'003));
    }

    void aToolResult()
    {
        const Json result = resultOf(QString(endless).arg("hex(zeroblob(500000))")).json();
        QCOMPARE(result.at("cut"), Json(true));
        QCOMPARE(result.at("rows").at(0).at(0).at("characters"), Json(1'000'000));
        QVERIFY(Database(m_rig->storePath()).value("SELECT max(record ->> 'length') FROM messages")
                < Json(41 * kibibyte));
    }

    void aModelsReply()
    {
        const auto replyOf = [](qsizetype bytes) {
            QByteArray reply = R"({"type": "message", "stop_reason": "end_turn",
                                   "content": [{"type": "text", "text": "TEXT"}]})";
            return Turn::sends(reply.replace("TEXT", QByteArray(bytes, 'x')), 200, "application/json");
        };
        m_rig->model().script({replyOf(15 * mebibyte), replyOf(40 * mebibyte)});
        QCOMPARE(ask().status, SessionStatus::Completed);
        VERIFY_CONTAINS(ask().statusReason, "limit of 16 MiB");
    }

    void aDashboard()
    {
        const auto chartOf = [](int series) {
            QStringList names;
            while (names.size() < series)
                names << QString("y%1").arg(names.size());
            const QString sql = "SELECT 0 AS x, 1 AS " + names.mid(0, 13).join(", 1 AS ");
            return Json{{"type", "chart"},         {"kind", "bar"}, {"title", "C"},
                        {"query", {{"sql", sql}}}, {"x", "x"},      {"y", encode(names)}};
        };
        VERIFY_OK(publish(chartOf(12), 24, QString(200, 't')));
        for (const int widgets : {25, 1000})
            VERIFY_CONTAINS(publish(chartOf(1), widgets).error().message, "24");
        for (const int series : {13, 10'000})
            VERIFY_CONTAINS(publish(chartOf(series)).error().message, "12");
        for (const int length : {201, 100'000})
            VERIFY_CONTAINS(publish(chartOf(1), 1, QString(length, 't')).error().message, "200");
    }

    void aRunsModelCalls()
    {
        m_rig->model().respondWith([](const SeenRequest& request) {
            return Turn::calls("run_sql", {{"sql", QString("SELECT %1").arg(request.results.size())}});
        });
        VERIFY_CONTAINS(ask().statusReason, "limit of 50 model calls");
        QCOMPARE(m_rig->model().requestCount(), 50);
    }

    void theDepthOfSubagents()
    {
        m_rig->model().respondWith([](const SeenRequest& request) {
            return request.endsWithResults ? Turn::says(request.results.back().text)
                                           : Turn::calls("spawn_agent", {{"agent", "helper"}, {"task", "Delegate."}});
        });
        const Session session = ask();
        QCOMPARE(session.members.size(), 5U);
        VERIFY_CONTAINS(session.answer, "4");
    }

    void queuedCommands()
    {
        m_rig->model().script({Turn::says("Busy.").held()});
        const Session session = must(send(StartSession{.prompt = "Go."}));
        QVERIFY(waitUntil([this] { return m_rig->model().openStreams() == 1; }));
        const SteerAgent command{session.id, session.agents.front(), "Turn left."};
        int queued = 0;
        for (int sent = 1; sent <= maxQueuedMessages; ++sent) {
            m_connection->send(command, this, [&queued](const Result<Message>& message) { queued += message.ok(); });
            if (sent % 50 == 0)
                QVERIFY(waitUntil([&] { return queued == sent; }));
        }
        VERIFY_ERROR(send(command), ErrorCode::LimitExceeded, "limit of 1,000");
    }
};

BELAY_TEST(LimitsTest)
#include "limits_test.moc"
