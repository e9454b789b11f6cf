#include "app/engine/store/location/location.h"
#include "models/base/digest.h"
#include "tests/support/postgres/postgres_server.h"
#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;

namespace {

/// With all that a store might take for an end, an escape or a parameter.
const QString awkwardText = 'a' + QString(QChar::Null) + "b \0010 \0011 \\u0000 \\\\ '?1' $1 -- Zoë 🙂";

const Json stockSpec =
    json(R"({"title": "Stock", "widgets": [{"type": "table", "title": "All", "query": {"type": "stock"}}]})");

} // namespace

/// What every store must do. Each function runs on each.
class StoreTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;
    Pooler m_pooler{m_server, 2};
    std::unique_ptr<Rig> m_rig;
    StoreLocation m_location;

    /// What `work` left in the store.
    struct Work
    {
        Session session;
        Action executed;
        Action rejected;
        Action open;
        Dashboard dashboard;
    };

    Work work()
    {
        Rig& rig = *m_rig;
        rig.start();
        rig.model().script({Turn::calls("remember", {{"text", "Bolts are metric."}}),
                            Turn::calls("run_sql", {{"sql", "SELECT item FROM stock"}}),
                            Turn::calls("propose_action", taking("bolts", 3)), Turn::says("Done: " + awkwardText)});
        Work done{.session = rig.ask("Take bolts. " + QString(300'000, 'x'))};
        done.executed = rig.approve(done.session.pendingActions.at(0));
        done.session = rig.rest(done.session.id);
        done.rejected = must(rig.send(EditAction{rig.propose("nuts", 4).id, {{"amount", 5}}}));
        must(rig.send(RejectAction{done.rejected.id, awkwardText}));
        rig.approve(must(rig.send(EditAction{rig.propose("nuts", 6).id, {{"amount", 7}}})).id);
        done.open = rig.propose("screws", 1);
        rig.propose("screws", 2);
        must(rig.send(AddToken{"bot", Role::Viewer, digestOf("bot")}));
        must(rig.send(AddRule{{.name = "freeze", .tool = "edit_rows", .decision = Verdict::Deny}}));
        done.dashboard = must(rig.send(SaveDashboard{.spec = stockSpec}));
        done.dashboard = must(rig.send(SaveDashboard{done.dashboard.id, stockSpec}));
        return done;
    }

    /// To every query that History has.
    static Json answersOf(const StoreLocation& location, const Work& done)
    {
        const std::unique_ptr<History> history = must(readStore(location));
        Json answers = Json::array();
        const auto ask = [&](const auto&... queries) {
            (answers.push_back(encode(must(history->page(queries)))), ...);
        };
        const SessionId& session = done.session.id;
        const ActionId& action = done.executed.id;
        ask(ListSessions{}, ListSessions{.activeSince = Timestamp()}, ListSessions{.onlyOf = "ada"},
            ListSessions{.reportsOnly = true}, ListMessages{session},
            ListMessages{.id = session, .order = Order::NewestFirst, .limit = 2}, SearchMessages{"zoë"},
            SearchActions{"nuts"}, ListChanges{action}, ListChanges{action, ChangeSet::Written}, TallyChanges{action},
            TraceAction{action}, ListOverlaps{}, ListTokens{}, ListMemories{"ops"}, ListDashboards{},
            GetDashboard{done.dashboard.id, 1}, GetStatistics{}, GetStatistics{"game"}, ListTallies{}, GetAnalytics{},
            GetAnalytics{session}, ListEvents{.limit = maxPageSize}, ListEvents{.action = action},
            ListEvents{.session = session}, ListEvents{.text = "ACTION REJ"}, ListEvents{.text = "Ë"},
            ListEvents{.minSeverity = Severity::Attention});
        for (const AuditFilter& filter : std::vector<AuditFilter>{
                 {}, {.actor = "OPS"}, {.actionName = "Take", .source = "SHOP"}, {.table = "STOCK", .row = "nuts"}})
            ask(ListEvents{.filter = filter}, ListWrites{filter});
        answers.push_back(encode(must(history->page(ListActions{}, {}))));
        answers.push_back(encode(must(history->transcript(must(history->agent(agentIdOf(session, "ops"))), true, 0))));
        answers.push_back(encode(must(history->verify({}))));
        return answers;
    }

    [[nodiscard]] StoreLocation otherLocation() const
    {
        return {m_location.folder, m_location.url.isEmpty() ? m_server.url("keeper") : QString()};
    }

    MovedStore moveTo(const StoreLocation& location)
    {
        const auto repoint = [&] {
            m_rig->configure({{"store", location.url.isEmpty() ? Json() : Json(location.url)}});
            return Result<>(Done{});
        };
        return must(moveStore(std::exchange(m_location, location), location, repoint));
    }

    qsizetype restoresSeen() { return std::ssize(m_rig->get(ListEvents{.text = "store restored"}).items); }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("socket");
        QTest::newRow("SQLite") << QString();
        QTest::newRow("PostgreSQL") << m_server.socketFolder();
        QTest::newRow("PgBouncer") << m_pooler.socketFolder();
    }

    void init()
    {
        QFETCH_GLOBAL(QString, socket);
        m_rig = std::make_unique<Rig>();
        const QString url = m_server.newStore(socket);
        m_location = {m_rig->folder() + "/.belay", socket.isEmpty() ? QString() : url};
        QVERIFY(QDir().mkpath(m_location.folder));
        m_rig->configure({{"store", socket.isEmpty() ? Json() : Json(url)},
                          {"prices", {{fakeModel, {{"input", 2}, {"output", 8}}}}}});
    }

    void cleanup() { m_rig.reset(); }

    void aCommitThatWouldLeaveAGapInTheAuditWritesNothing()
    {
        const std::unique_ptr<Store> opened = must(openStore(m_location));
        const std::vector<StoredReply> none;
        Change change{.events = {Event{.type = EventType::MemoryCleared, .details = Json::object()}}};
        VERIFY_OK(opened->commit(change, none, 1, currentTime()));
        QCOMPARE(change.events.front().seq, 1);

        change.events.front().seq = 3;
        VERIFY_ERROR(opened->write({change, none, 2}), ErrorCode::Storage, "event 3 would leave a gap");
        QCOMPARE(must(opened->lastNumber()), 1);

        VERIFY_OK(opened->commit(change, none, 2, currentTime()));
        const AuditReport report = must(opened->openHistory()->verify({}));
        QVERIFY2(report.ok, qPrintable(report.problem));
        QCOMPARE(report.events, 2);
    }

    void textComesBackAsItWasAndLongListsInPages()
    {
        const std::unique_ptr<Store> opened = must(openStore(m_location));
        const Event event{.type = EventType::MemoryCleared,
                          .actor = awkwardText,
                          .summary = awkwardText,
                          .details = {{"note", awkwardText}, {"source", "C:\\u0000\\shop"}}};
        Change change{.events = std::vector(2500, event)};
        VERIFY_OK(opened->commit(change, {{awkwardText, "digest", awkwardText}}, 1, currentTime()));
        QCOMPARE(must(opened->replyTo(awkwardText)).value().reply, Json(awkwardText));
        QVERIFY(!must(opened->replyTo("a")));

        const std::unique_ptr<History> history = opened->openHistory();
        QCOMPARE(must(history->verify({})).events, 2500);
        ListEvents query{.limit = maxPageSize, .filter = {.source = "c:\\u0000\\SHOP"}};
        qint64 seen = 0;
        do {
            const Page<Event> page = must(history->page(query));
            for (const Event& found : page.items)
                QCOMPARE(encode(found), encode(change.events.at(static_cast<std::size_t>(seen++))));
            query.after = page.next;
        } while (query.after);
        QCOMPARE(seen, 2500);
    }

    void itAnswersForWhatWasDoneAfterARestart()
    {
        const Work done = work();
        Rig& rig = *m_rig;
        rig.start();
        QCOMPARE(rig.get(VerifyAudit{}).problem, "");
        QCOMPARE(restoresSeen(), 0);
        QCOMPARE(rig.get(GetSession{done.session.id}).answer, "Done: " + awkwardText);
        QCOMPARE(rig.get(GetAction{done.rejected.id}).note, awkwardText);
        QCOMPARE(rig.get(SearchMessages{"ZOË"}).items.size(), 1U);
        QCOMPARE(rig.get(ListOverlaps{}).items.size(), 2U);
        QCOMPARE(rig.get(ListMemories{"ops"}).items.at(0).text, "Bolts are metric.");
        QCOMPARE(rig.get(GetDashboard{done.dashboard.id, 1}).revision, 1);
        QCOMPARE(rig.get(ListRules{}).items.at(0).name, "freeze");
        QCOMPARE(rig.get(ListWrites{{.actor = "ADA", .table = "Stock"}}).items.size(), 2U);
        QCOMPARE(rig.get(ListWrites{{.actor = "ops", .row = "bolts"}}).items.at(0).actionId, done.executed.id);
        const Analytics analytics = rig.get(GetAnalytics{done.session.id});
        QCOMPARE(analytics.usage.outputTokens, 4 * fakeOutputTokens);
        QVERIFY(analytics.usage.cost > 0);
        QCOMPARE(analytics.timeline.size(), 4U);
        QCOMPARE(rig.get(GetStatistics{}).tools.size(), 3U);

        QCOMPARE(rig.approve(done.open.id).status, ActionStatus::Executed);
        QVERIFY(rig.propose("bolts", 3).remarks.join(' ').contains(done.executed.id.text));
        QCOMPARE(rig.approve(must(rig.send(UndoAction{done.executed.id})).id).status, ActionStatus::Executed);
        QCOMPARE(rig.quantityOf("bolts"), 10);
    }

    void aCommandIsAnsweredOnceWhateverItsId()
    {
        QString id;
        while (id.size() < 10'000)
            id += newSecret();
        const AddToken command{"bot", Role::Viewer, digestOf("bot")};
        m_rig->start();
        const Json first = must(submitAndWait(m_rig->connection(), command, {id}));
        m_rig->start();
        QCOMPARE(must(submitAndWait(m_rig->connection(), command, {id})), first);
    }

    void whatIsErasedIsGoneAndTheAuditHolds()
    {
        const Work done = work();
        must(m_rig->send(DeleteSession{done.session.id}));
        must(m_rig->send(EraseAction{done.executed.id}));
        QCOMPARE(m_rig->get(SearchMessages{"bolts"}).items.size(), 0U);
        QCOMPARE(m_rig->get(ListMemories{"ops"}).items.size(), 0U);
        QCOMPARE(m_rig->get(ListWrites{{.row = "bolts"}}).items.size(), 0U);
        QCOMPARE(m_rig->get(VerifyAudit{}).problem, "");
    }

    void retentionRemovesLargeThingsInSlices()
    {
        m_rig->shop().run("PRAGMA journal_mode = WAL; UPDATE stock SET note = hex(randomblob(400000))");
        m_rig->model().script({Turn::says(QString(3'000'000, 'x'))});
        m_rig->start();
        const SessionId session = m_rig->ask().id;
        const ActionId id =
            m_rig->approve(must(m_rig->send(ProposeAction{"edit_rows", {{"sql", "UPDATE stock SET quantity = 1"}}})).id)
                .id;
        const auto columnsIn = [&](ChangeSet set) {
            return m_rig->get(ListChanges{id, set}).items.at(0).columns.size();
        };
        QVERIFY(waitUntil([&] { return columnsIn(ChangeSet::Previewed) == 2; }));
        QCOMPARE(columnsIn(ChangeSet::Written), 4);
        QCOMPARE(m_rig->get(VerifyAudit{}).problem, "");

        m_rig->advanceClock(std::chrono::days(3));
        m_rig->configure({{"retention", {{"transcript_days", 2}, {"row_days", 2}}}});
        QVERIFY(waitUntil([&] { return m_rig->shop().value("SELECT changes FROM belay_receipts") == "[]"; }));
        VERIFY_ERROR(m_rig->send(DeleteSession{session}), ErrorCode::NotFound, "no session");
        QCOMPARE(m_rig->get(ListWrites{}).items.size(), 0U);
        const AuditReport report = m_rig->get(VerifyAudit{});
        QCOMPARE(report.problem, "");
        QCOMPARE(report.agedActions, 1);
    }

    void aMoveThereAndBackChangesNoAnswer()
    {
        const Work done = work();
        const StoreLocation home = m_location;
        m_rig->stop();
        const Json answers = answersOf(home, done);
        for (const StoreLocation& location : {otherLocation(), home}) {
            QCOMPARE(encode(moveTo(location).audit), answers.back());
            const Json now = answersOf(location, done);
            for (std::size_t place = 0; place < answers.size(); ++place)
                QCOMPARE(now[place], answers[place]);
        }
        moveTo(otherLocation());
        m_rig->start();
        QCOMPARE(m_rig->approve(done.open.id).status, ActionStatus::Executed);
        QCOMPARE(restoresSeen(), 0);
        QCOMPARE(m_rig->get(VerifyAudit{stringIn(answers.back()["head"])}).problem, "");
    }

    void aStoreInUseIsNeitherMovedNorRestored()
    {
        m_rig->start();
        const QString backup = m_rig->folder() + "/backup.db";
        VERIFY_OK(backUpStore(m_location, backup));
        // A rig's engine takes no lease.
        if (!m_location.url.isEmpty())
            PostgresClient(m_location.url).run("UPDATE belay_store.belay_store_lease SET until = 'infinity'");
        VERIFY_ERROR(restoreStore(backup, m_location), ErrorCode::Conflict, "first");
        VERIFY_ERROR(moveStore(m_location, otherLocation(), [] { return Result<>(Done{}); }), ErrorCode::Conflict,
                     "first");
    }

    void aRestoreKeepsWhatHappenedSinceTheBackup()
    {
        const Work done = work();
        const QString backup = m_rig->folder() + "/backup.db";
        QCOMPARE(must(backUpStore(m_location, backup)).head, m_rig->get(VerifyAudit{}).head);
        m_rig->approve(done.open.id);
        must(m_rig->send(RevokeToken{"bot"}));
        must(m_rig->send(AddRule{{.name = "later", .tool = "run_sql", .decision = Verdict::Deny}}));
        m_rig->stop();

        QVERIFY(QFile::exists(must(restoreStore(backup, m_location)).replaced + "/store.db"));
        m_rig->start();
        QCOMPARE(m_rig->get(GetAction{done.open.id}).status, ActionStatus::Executed);
        QCOMPARE(m_rig->quantityOf("screws"), 9);
        QCOMPARE(m_rig->get(ListTokens{}).items.size(), 0U);
        QCOMPARE(m_rig->get(ListRules{}).items.size(), 2U);
        m_rig->start();
        QCOMPARE(restoresSeen(), 1);
        QCOMPARE(m_rig->get(VerifyAudit{}).problem, "");
    }
};

BELAY_TEST(StoreTest)
#include "store_test.moc"
