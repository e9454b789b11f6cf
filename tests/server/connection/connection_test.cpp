#include "models/client/replies.h"
#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;

/// What connection.h promises. Every test runs on the embedded and on the remote connection.
class ConnectionContractTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> m_rig;
    std::map<QString, QString> m_tokens;

    std::unique_ptr<Connection> open(const QString& name = "olga", Role role = Role::Operator)
    {
        QFETCH_GLOBAL(bool, remote);
        if (!remote)
            return m_rig->host().connect({name, role});
        if (!m_tokens.contains(name))
            m_tokens[name] = m_rig->addToken(name, role);
        return connectTo(m_rig->link(m_tokens[name]));
    }

    std::unique_ptr<Connection> connected(const QString& name = "olga", Role role = Role::Operator)
    {
        std::unique_ptr<Connection> connection = open(name, role);
        if (!reaches(*connection, ConnectionState::Connected))
            abortTest("It did not connect.");
        return connection;
    }

    static ProposeAction take(const char* item, int amount) { return {"take", taking(item, amount)["params"]}; }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<bool>("remote");
        QTest::newRow("embedded") << false;
        QTest::newRow("remote") << true;
    }

    void init()
    {
        m_tokens.clear();
        m_rig = std::make_unique<ServedRig>();
        m_rig->serve();
    }

    void cleanup() { m_rig.reset(); }

    void theFirstRequestWaitsAndActsAsTheCaller()
    {
        const auto connection = open();
        const WorkspaceInfo info = must(queryOf(*connection, GetWorkspace{}));
        QCOMPARE(info.you.name, "olga");
        QCOMPARE(info.you.role, Role::Operator);
        QCOMPARE(connection->state(), ConnectionState::Connected);
        QVERIFY(!connection->failure());
        QVERIFY(connection->location() == "embedded"
                || connection->location() == QString("127.0.0.1:%1").arg(m_rig->port()));
    }

    void eachRequestGetsOneReplyAfterTheCallHasReturned()
    {
        const auto connection = connected();
        std::vector<int> replies(600);
        for (std::size_t i = 0; i < replies.size(); ++i) {
            const auto count = [&replies, i](const Result<Json>& reply) {
                replies[i] += reply.ok() == (i % 3 != 0) ? 1 : 100;
            };
            if (i % 3 == 0)
                connection->submit(Connection::newCommandId(), ApproveAction{{"none"}}, count);
            else if (i % 3 == 1)
                connection->submit(Connection::newCommandId(), StartSession{}, count);
            else
                connection->fetch(ListEvents{.limit = 1}, count);
        }
        QCOMPARE(std::ranges::count(replies, 0), 600);
        QVERIFY(waitUntil([&] { return std::ranges::count(replies, 0) == 0; }));
        QCOMPARE(must(queryOf(*connection, ListSessions{.limit = maxPageSize})).items.size(), 200U);
        QCOMPARE(std::ranges::count(replies, 1), 600);
    }

    void aReplyIsDroppedWithItsContextOrConnection()
    {
        const auto connection = connected();
        int replies = 0;
        auto context = std::make_unique<QObject>();
        connection->query(GetWorkspace{}, context.get(), [&replies](const auto&) { ++replies; });
        context.reset();
        auto gone = connected();
        gone->query(GetWorkspace{}, this, [&replies](const auto&) { ++replies; });
        gone.reset();
        VERIFY_OK(queryOf(*connection, GetWorkspace{}));
        QCOMPARE(replies, 0);
    }

    void aCallbackMayDeleteTheConnection()
    {
        auto connection = connected();
        for (int i = 0; i < 3; ++i)
            connection->query(GetWorkspace{}, this, [&connection](const auto&) { connection.reset(); });
        QVERIFY(waitUntil([&] { return !connection; }));
        VERIFY_OK(queryOf(*open(), GetWorkspace{}));
    }

    void anUpdateComesBeforeItsReplyAndToEveryClient()
    {
        const auto connection = connected();
        const auto watcher = connected("vic", Role::Viewer);
        QStringList order;
        std::optional<Update> seen;
        connect(connection.get(), &Connection::updated, connection.get(), [&order](const Update& update) {
            if (!update.actions.empty())
                order << "update";
        });
        connect(watcher.get(), &Connection::updated, watcher.get(), [&seen](const Update& update) {
            if (!update.actions.empty())
                seen = update;
        });
        connection->send(take("bolts", 3), this, [&order](const auto&) { order << "reply"; });
        QVERIFY(waitUntil([&] { return seen && order.size() == 2; }));
        QCOMPARE(order, QStringList({"update", "reply"}));
        QCOMPARE(seen->actions.front().proposedBy, "olga");
        QCOMPARE(seen->events.back().type, EventType::ActionProposed);
        QCOMPARE(seen->overview.pendingActions, 1);
    }

    void aReplyIsNeverOlderThanAnUpdate()
    {
        const auto connection = connected();
        const Action action = m_rig->propose("bolts", 3);
        ActionStatus latest = ActionStatus::Proposed;
        connect(connection.get(), &Connection::updated, connection.get(), [&latest](const Update& update) {
            for (const Action& changed : update.actions)
                latest = changed.status;
        });
        PendingReply approval(*connection, ApproveAction{action.id});
        bool wasOlder = false;
        int waiting = 0;
        QVERIFY(waitUntil([&] {
            if (latest == ActionStatus::Executed)
                return waiting == 0;
            for (; waiting < 20; ++waiting) {
                connection->query(GetAction{action.id}, connection.get(), [&](const Result<Action>& read) {
                    wasOlder = wasOlder || read->status < latest;
                    --waiting;
                });
            }
            return false;
        }));
        QVERIFY(!wasOlder);
    }

    void aCommandSentAgainTakesEffectOnceEvenAfterARestart()
    {
        const CommandId id = Connection::newCommandId();
        const Json first = must(submitAndWait(*open(), take("bolts", 3), id));
        QCOMPARE(must(submitAndWait(*open(), take("bolts", 3), id)), first);
        m_rig->serve();
        QCOMPARE(must(submitAndWait(*open(), take("bolts", 3), id)), first);
        QCOMPARE(m_rig->get(ListActions{}).items.size(), 1U);
    }

    void ofTwoDecisionsTheFirstWinsAndIsNamed()
    {
        const auto olga = connected();
        const auto omar = connected("omar");
        const Action action = m_rig->propose("bolts", 3);
        PendingReply first(*olga, ApproveAction{action.id});
        PendingReply second(*omar, ApproveAction{action.id});
        QVERIFY(first.wait().ok() != second.wait().ok());
        const QString winner = first.wait() ? "olga" : "omar";
        VERIFY_ERROR(first.wait() ? second.wait() : first.wait(), ErrorCode::Conflict, winner);
        QVERIFY(waitUntil([&] { return m_rig->get(GetAction{action.id}).status == ActionStatus::Executed; }));
        QCOMPARE(m_rig->get(ListEvents{.action = action.id}).items.at(1).actor, winner);
        QCOMPARE(m_rig->quantityOf("bolts"), 7);
    }

    void errorsKeepTheirCodeAndMessage()
    {
        const auto connection = open();
        VERIFY_ERROR(sendTo(*connection, take("bolts", 11)), ErrorCode::CheckFailed, "Enough in stock");
        VERIFY_ERROR(queryOf(*connection, GetSession{{"ses_none"}}), ErrorCode::NotFound, "ses_none");
        VERIFY_ERROR(queryOf(*connection, ListTokens{}), ErrorCode::Forbidden, "operator");
        VERIFY_ERROR(sendTo(*open("vic", Role::Viewer), take("bolts", 1)), ErrorCode::Forbidden, "viewer");
        VERIFY_ERROR(sendTo(*connection, StartSession{QString(5 * mebibyte, 'x')}), ErrorCode::LimitExceeded, "4 MiB");
        QCOMPARE(connection->state(), ConnectionState::Connected);
    }

    void anAgentHearsOnlyOfItsOwnActions()
    {
        const auto agent = connected("bot", Role::Agent);
        QByteArray heard;
        connect(agent.get(), &Connection::updated, agent.get(),
                [&heard](const Update& update) { heard += toBytes(encode(update)); });
        const Action other = m_rig->propose("nuts", 1);
        const Action own = must(sendTo(*agent, take("bolts", 3)));
        QVERIFY(heard.contains(own.id.text.toUtf8()));
        QVERIFY(!heard.contains(other.id.text.toUtf8()));
        QCOMPARE(must(queryOf(*agent, ListChanges{own.id})).items.at(0).after,
                 json(R"({"item": "bolts", "quantity": 7, "note": null})"));
        VERIFY_ERROR(sendTo(*agent, ApproveAction{own.id}), ErrorCode::Forbidden, "agent");
    }

    void textStreamsBeforeItIsStored()
    {
        const auto connection = connected();
        const QString answer = QString::fromUtf8("Zwölf 螺栓 🔩, all there.");
        QString draft;
        connect(connection.get(), &Connection::streamed, connection.get(), [&draft](const std::vector<Delta>& deltas) {
            for (const Delta& delta : deltas)
                draft = draft.left(delta.offset) + delta.text;
        });
        m_rig->model().script({Turn::says(answer).held()});
        const Session session = must(sendTo(*connection, StartSession{"Count."}));
        QVERIFY(waitUntil([&] { return draft == answer; }));
        m_rig->model().release();
        QCOMPARE(m_rig->rest(session.id).answer, answer);
    }

    void valuesLargerThanOneMessageArriveWhole()
    {
        const auto connection = open();
        m_rig->shop().run("UPDATE stock SET note = printf('%.*c', 3000000, 'n'), cost = 9223372036854775807");
        const Action action = must(sendTo(*connection, ProposeAction{"take", taking("bolts", 1)["params"]}));
        const RowChange change = must(queryOf(*connection, ListChanges{action.id})).items.at(0);
        QVERIFY(toBytes(encode(change)).size() > maxInputBytes);
        QVERIFY(change.after["note"] == std::string(3'000'000, 'n'));
        QCOMPARE(change.after["cost"], Json(9'223'372'036'854'775'807));

        const QString prompt = QString::fromUtf8("é🔩x").repeated(100'000);
        m_rig->model().script({Turn::says("Read.")});
        const Session session = must(sendTo(*connection, StartSession{prompt}));
        std::optional<QString> whole;
        readWholeMessage(*connection, m_rig->transcript(session.id).front(), this,
                         [&whole](const Result<QString>& text) { whole = must(text); });
        QVERIFY(waitUntil([&] { return whole.has_value(); }));
        QVERIFY(*whole == prompt);
    }

    void eventsComeOnceEachAndInOrder()
    {
        const auto connection = connected();
        std::vector<qint64> heard;
        connect(connection.get(), &Connection::updated, connection.get(), [&heard](const Update& update) {
            for (const Event& event : update.events)
                heard.push_back(event.seq);
        });
        const qint64 before = m_rig->get(VerifyAudit{}).events;
        for (int i = 0; i < 5; ++i)
            m_rig->approve(m_rig->propose("nuts", 1).id);
        VERIFY_OK(queryOf(*connection, GetWorkspace{}));
        std::vector<qint64> expected(15);
        std::iota(expected.begin(), expected.end(), before + 1);
        QCOMPARE(heard, expected);
    }
};

BELAY_TEST(ConnectionContractTest)
#include "connection_test.moc"
