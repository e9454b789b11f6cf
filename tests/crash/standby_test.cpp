#include "app/platform/http/listener.h"
#include "app/platform/http/shared_key.h"
#include "app/server/access/access.h"
#include "app/server/host/accounts.h"
#include "models/base/digest.h"
#include "tests/crash/servers/cluster.h"
#include "tests/support/serving/certificates.h"
#include "tests/support/serving/cutting_proxy.h"
#include "tests/support/serving/fake_slack.h"
#include "tests/support/serving/served_rig.h"
#include "tests/support/serving/web_client.h"

#include <QDir>

#include <csignal>

using namespace belay;
using namespace belay::test;

namespace {

const QByteArray asOwner = QByteArray("Authorization: Bearer ") + Cluster::ownerToken;

Json marking(int number)
{
    return {{"action", "mark"}, {"params", {{"number", number}}}};
}

bool logs(Cluster& cluster, int index, const QString& text)
{
    return waitUntil([&] { return cluster[index].program->errors().contains(text); });
}

/// Until the leader has, or no longer has, anything to say of the other servers.
bool agreementBecomes(Cluster& cluster, bool agree)
{
    return waitUntil([&] { return member(cluster.ask(0, "GET /health").json(), "servers_agree") == agree; });
}

/// A webhook's service, which refuses everything while it is down.
struct ChatRoom
{
    void take(http::Exchange& exchange)
    {
        exchange.readBody([this, &exchange](const QByteArray& body) {
            (isDown ? refused : heard) += QString::fromUtf8(body);
            exchange.respond({isDown ? 503 : 200, "text/plain", "ok"});
        });
    }

    bool isDown = false;
    QString heard;
    QString refused;
    http::Listener listener{[this](http::Exchange& exchange) { take(exchange); }, {}};
};

} // namespace

class StandbyTest : public QObject
{
    Q_OBJECT

    PostgresServer m_database;

private slots:
    void aStandbyPassesOnEveryKindOfRoute()
    {
        Cluster cluster(m_database, {});
        cluster.startAll();
        QCOMPARE(cluster.leader(), 0);
        const int port = cluster[1].base.port();
        SocketClient feed(port, QString("/%1/ws").arg(Cluster::ownerToken));
        QCOMPARE(member(feed.next(), "type"), Json("connected"));

        RawClient client(port);
        const HttpReply card = client.ask(httpRequest("POST /actions", {asOwner}, toBytes(marking(1))));
        QCOMPARE(card.status, 201);
        QVERIFY(waitUntil([&] { return member(feed.next(), "type") == "action_proposed"; }));
        QCOMPARE(client.ask(httpRequest("GET /openapi.json")).body, cluster.ask(0, "GET /openapi.json").body);
        const Json ping{{"jsonrpc", "2.0"}, {"id", 1}, {"method", "ping"}};
        QVERIFY(client.ask(httpRequest("POST /mcp", {asOwner}, toBytes(ping))).json().contains("result"));
        QCOMPARE(client.ask(httpRequest("GET /actions")).status, 401);
        const Json large{{"action", "mark"}, {"reason", std::string(3 * mebibyte, 'x')}};
        QCOMPARE(RawClient(port).ask(httpRequest("POST /actions", {asOwner}, toBytes(large))).status,
                 cluster.ask(0, "POST /actions", large).status);

        // A command in the standby's folder is its account's, as at the leader.
        const QString id = stringIn(member(card.json(), "id"));
        const Exit approval = cluster.run(1, {"actions", "approve", id, "--json"});
        VERIFY_EXIT(approval, 0);
        QCOMPARE(stringIn(member(approval.json(), "decided_by")), localActor().name);

        // A browser stays signed in under the next leader, and a GET that the last one left unanswered goes there.
        WebClient browser;
        browser.post(cluster[1].base.toString() + "login", {{"token", Cluster::ownerToken}});
        RawClient waiting(port);
        QCOMPARE(waiting.ask(httpRequest("GET /health")).status, 200);
        RawClient proposing(port);
        QCOMPARE(proposing.ask(httpRequest("GET /health")).status, 200);
        cluster[0].program->sendSignal(SIGSTOP);
        proposing.send(httpRequest("POST /actions", {asOwner}, toBytes(marking(2))));
        QCOMPARE(member(waiting.ask(httpRequest("GET /health")).json(), "role"), Json("leader"));
        VERIFY_CONTAINS(proposing.nextReply().message(), "unknown whether the request took effect");
        VERIFY_CONTAINS(QString::fromUtf8(browser.get(cluster[1].base.toString() + "inbox").body), "<h1>Inbox");
    }

    void eachPortKeepsItsOwnRules()
    {
        Authority authority;
        const Authority::Issued issued = authority.issue("DNS:localhost,DNS:second.example");
        Cluster cluster(m_database, {});
        cluster.start(0, {"--trust-loopback"});
        QCOMPARE(cluster.roleOf(0), "leader");
        cluster.start(1, {"--tls-cert", issued.certificate, "--tls-key", issued.key});
        const auto statuses = [&](const QByteArray& request) {
            return QList{RawClient(cluster[0].base.port()).ask(request).status,
                         RawClient(cluster[1].base.port(), authority.certificate()).ask(request).status};
        };
        QCOMPARE(statuses(httpRequest("GET /ws")), (QList{426, 401}));
        QCOMPARE(statuses(httpRequest("GET /health", {"Host: second.example"})), (QList{403, 200}));
        QCOMPARE(statuses(httpRequest("GET /workspace", {asOwner})), (QList{200, 200}));
    }

    void theStoresTablesMakeNobodyAServerOrTheOwner()
    {
        Cluster cluster(m_database, {});
        cluster.startAll();
        PostgresClient store(m_database.url("keeper"));
        const QUrl peer("tls://" + stringIn(store.value("SELECT address FROM belay_store.belay_store_lease")));
        QCOMPARE(RawClient(peer.port()).ask("{}\n" + httpRequest("GET /health")).status, 0);
        const Json cells = store.rows(
            "SELECT value FROM belay_store.belay_store_lease l, json_each_text(to_json(l)) WHERE value <> ''");
        QVERIFY(cells.size() > 5);
        for (const Json& cell : cells) {
            QSslSocket reader;
            http::useSharedKey(reader, stringIn(cell.at(0)).toUtf8());
            reader.connectToHostEncrypted(peer.host(), static_cast<quint16>(peer.port()));
            QVERIFY(!reader.waitForEncrypted());
        }

        const Json change{{"path", Json::array({"settings", "name"})}, {"value", "Forged"}};
        store.run(QString("INSERT INTO belay_store.belay_store_lease_edits SELECT files, '%1', now() "
                          "FROM belay_store.belay_store_lease;"
                          "UPDATE belay_store.belay_store_lease SET files = 'other';"
                          "INSERT INTO belay_store.belay_store_lease_servers "
                          "VALUES ('forged', now() + interval '1 hour', '%2', '', '')")
                      .arg(toText(Json{{"changes", Json::array({change})}}), digestOf("forged")));
        QVERIFY(logs(cluster, 1, "cannot be made here"));
        QVERIFY(!readFile(cluster[1].folder.filePath("belay.json")).contains("Forged"));
        QVERIFY(agreementBecomes(cluster, false));
        RawClient writer(cluster[0].base.port());
        QCOMPARE(writer.ask(httpRequest("GET /workspace", {"Authorization: Bearer forged"})).status, 401);

        // Without a name it would count as somebody at the machine, who may set tool servers' commands.
        const AccessToken nameless{.role = Role::Admin, .digest = digestOf("nameless"), .isOwner = true};
        store.run(
            QString("INSERT INTO belay_store.belay_store_tokens VALUES ('', '%1')").arg(toText(encode(nameless))));
        QCOMPARE(cluster.ask(0, "POST /tokens", {{"name", "ada"}, {"role", "viewer"}}).status, 201);
        RawClient holder(cluster[0].base.port());
        QCOMPARE(holder.ask(httpRequest("GET /workspace", {"Authorization: Bearer nameless"})).status, 401);
    }

    void aServerWithAnotherKeySaysSoAndLeadsOnlyAlone()
    {
        Cluster cluster(m_database, {.size = 3});
        cluster[1].options.environment.remove("OPERATOR_KEY");
        for (const int index : {0, 2}) {
            cluster.start(index);
            cluster.roleOf(index);
        }
        cluster.start(1);
        QVERIFY(logs(cluster, 1, "The leader has another OPERATOR_KEY"));
        VERIFY_CONTAINS(cluster.ask(1, "GET /workspace").message(), "another OPERATOR_KEY");
        QVERIFY(logs(cluster, 0, "have another OPERATOR_KEY than the leader"));

        cluster[0].program->sendSignal(SIGTERM);
        VERIFY_EXIT(cluster[0].program->waitForExit(), 0);
        QVERIFY(waitUntil([&] { return cluster.roleOf(2) == "leader"; }));
        // The first has left its key in its folder.
        cluster[0].options.environment.remove("OPERATOR_KEY");
        VERIFY_EXIT(cluster.run(0, {"actions", "list"}), 0);

        cluster[2].program->sendSignal(SIGTERM);
        VERIFY_EXIT(cluster[2].program->waitForExit(), 0);
        QCOMPARE(cluster.roleOf(1), "leader");
        VERIFY_EXIT(runBelay({"actions", "list", "--attach", cluster[1].link}), 0);
    }

    void aChangeThroughBelayReachesEveryServer()
    {
        Cluster cluster(m_database, {.size = 3});
        const QString file = cluster[1].folder.filePath("belay.json");
        writeFile(file, "// The second's own remark.\n" + readFile(file));
        cluster.start(0);
        QCOMPARE(cluster.roleOf(0), "leader");
        cluster.start(1);
        const auto admin = connectTo(cluster[1].link);
        VERIFY_OK(sendTo(*admin, ChangeSettings{{{{"sources", "shop", "edits"}, true}}}));
        VERIFY_OK(sendTo(*admin, SaveAgent{"clerk", "{} // Polite.\n"}));
        const SettingEdit withSecret{{"webhooks", "chat", "url"}, "", "https://chat.example/secret"};
        QVERIFY(waitUntil([&] { return QFile::exists(cluster[1].folder.filePath("agents/clerk.json")); }));
        VERIFY_CONTAINS(QString::fromUtf8(readFile(file)), "own remark");
        const QString edits =
            toText(PostgresClient(m_database.url("keeper")).rows("SELECT * FROM belay_store.belay_store_lease_edits"));
        QVERIFY(edits != "[]" && !edits.contains("Polite"));

        // The third has missed both, and catches up.
        cluster.start(2);
        QVERIFY(waitUntil([&] { return QFile::exists(cluster[2].folder.filePath("agents/clerk.json")); }));
        cluster.configure(2, {{"name", "Another"}});
        QVERIFY(agreementBecomes(cluster, false));
        VERIFY_ERROR(sendTo(*admin, ChangeSettings{{withSecret}}), ErrorCode::Refused, "only one of the servers");

        cluster[0].program->sendSignal(SIGKILL);
        QVERIFY(waitUntil([&] { return cluster.roleOf(1) == "leader"; }));
        QCOMPARE(member(cluster.ask(2, "GET /agents/clerk").json(), "text"), Json("{} // Polite.\n"));
    }

    void aServerThatDisagreesSaysSoAndDoesNotTakeOver()
    {
        Cluster cluster(m_database, {});
        cluster.configure(1, {{"name", "Another"}});
        cluster.startAll();
        QVERIFY(logs(cluster, 1, "disagrees about the configuration, and will not take over"));
        QVERIFY(agreementBecomes(cluster, false));
        const Json workspace = cluster.ask(1, "GET /workspace").json();
        QCOMPARE(member(workspace, "name"), Json("Marks"));
        VERIFY_CONTAINS(stringIn(member(member(workspace, "overview"), "warning")),
                        QString::number(cluster[1].base.port()));

        cluster[0].program->sendSignal(SIGTERM);
        VERIFY_EXIT(cluster[0].program->waitForExit(), 0);
        VERIFY_CONTAINS(RawClient(cluster[1].base.port()).ask(httpRequest("GET /workspace", {asOwner})).message(),
                        "No server leads. This server disagrees");
        cluster.configure(1, {{"name", "Marks"}});
        QCOMPARE(cluster.roleOf(1), "leader");

        // Starting a server when no other is there is how files come to count.
        cluster[1].program->sendSignal(SIGTERM);
        VERIFY_EXIT(cluster[1].program->waitForExit(), 0);
        cluster.configure(0, {{"name", "A third"}});
        cluster.start(0);
        QVERIFY(logs(cluster, 0, "differs from the last leader's, and counts from now on"));
    }

    void serversWithSqliteFilesOfTheirOwnDisagree()
    {
        Cluster cluster(m_database,
                        {.config = {{"sources", {{"notes", {{"url", "sqlite:notes.db"}}}}}, {"actions", nullptr}}});
        for (const int index : {0, 1})
            Database(cluster[index].folder.filePath("notes.db")).run("CREATE TABLE notes (id INTEGER PRIMARY KEY)");
        cluster.startAll();
        QVERIFY(logs(cluster, 1, "its sources are other databases"));
    }

    void whileTheStoreIsAwayCommandsAreRefusedWithThatReason()
    {
        Cluster cluster(m_database, {});
        cluster.startAll();
        const QByteArray id = stringIn(member(cluster.ask(1, "POST /actions", marking(1)).json(), "id")).toUtf8();
        for (const int index : {0, 1})
            cluster[index].line->takeDown(true);
        for (const int index : {0, 1}) {
            QVERIFY(logs(cluster, index, "Requests are refused until the store is back"));
            QVERIFY(waitUntil([&] { return cluster.ask(index, "GET /health").status == 503; }));
            QCOMPARE(member(cluster.ask(index, "GET /health").json(), "status"), Json("unhealthy"));
            VERIFY_CONTAINS(cluster.ask(index, "POST /actions", marking(2)).message(), "The store cannot be reached");
        }
        VERIFY_CONTAINS(cluster.run(1, {"actions", "list"}).err, "The store cannot be reached");
        QVERIFY(logs(cluster, 0, "no longer leads"));

        for (const int index : {0, 1})
            cluster[index].line->takeDown(false);
        cluster.leader();
        QCOMPARE(member(cluster.ask(1, "POST /actions/" + id + "/approve").json(), "status"), Json("executed"));
        QCOMPARE(PostgresClient(m_database.url("owner")).rows("SELECT number FROM marks"), json("[[1]]"));
    }

    void webhooksAndWatchesRunOnceAcrossATakeover()
    {
        ChatRoom chat;
        QVERIFY(chat.listener.listen(QHostAddress::LocalHost));
        const Json watch{{"watch", {{"sql", "SELECT id FROM marks"}, {"seconds", 0.2}}}, {"prompt", "Hello."}};
        const QString hook = QString("http://127.0.0.1:%1/").arg(chat.listener.serverPort());
        Cluster cluster(
            m_database,
            {.size = 3, .config = {{"webhooks", {{"chat", {{"url", hook}}}}}, {"automations", {{"marked", watch}}}}});
        PostgresClient(m_database.url("owner")).run("INSERT INTO marks (number) VALUES (0)");
        cluster.startAll();
        const auto propose = [&](int number) {
            return stringIn(member(cluster.ask(2, "POST /actions", marking(number)).json(), "id"));
        };
        const auto runs = [&] {
            return member(cluster.ask(2, "GET /automations/marked/runs").json(), "sessions").size();
        };
        const QString told = propose(1);
        QVERIFY(waitUntil([&] { return chat.heard.contains(told) && runs() > 0; }));
        chat.isDown = true;
        const QString owed = propose(2);
        QVERIFY(waitUntil([&] { return chat.refused.contains(owed); }));

        cluster[0].program->sendSignal(SIGKILL);
        cluster[0].program->waitForExit();
        chat.isDown = false;
        QVERIFY(waitUntil([&] { return chat.heard.contains(owed); }));
        const QString later = propose(3);
        QVERIFY(waitUntil([&] { return chat.heard.contains(later); }));
        for (const QString& id : {told, owed, later})
            QCOMPARE(chat.heard.count('(' + id + ')'), 1);
        QCOMPARE(runs(), 1U);
    }

    void aPlannedStopHandsOnSlackButNoCommandOfThatMachine()
    {
        FakeSlack slack;
        FakeModelServer model;
        model.script({Turn::calls("run_shell", {{"command", "touch ran"}}), Turn::says("Done.")});
        Cluster cluster(m_database,
                        {.config = {{"slack", slack.config()},
                                    {"providers", {{"fake", model.providerJson()}}},
                                    {"models", {{"fast", fakeModel}, {"complex", fakeModel}}}}});
        for (const int index : {0, 1}) {
            QDir(cluster[index].folder.path()).mkdir("agents");
            writeFile(cluster[index].folder.filePath("agents/ops.json"),
                      toBytes({{"tools", {"filesystem"}}, {"with_dangerous_shell", true}}));
        }
        cluster.startAll();
        const auto desktop = must(Access::toLink(cluster.links()));
        Connection& connection = desktop->connection();
        VERIFY_OK(sendTo(connection, StartSession{.prompt = "Go."}));
        QVERIFY(waitUntil([&] { return must(queryOf(connection, ListSlackPosts{})).items.size() == 1; }));
        const Json waiting = slack.messages.at(0);

        cluster[0].program->sendSignal(SIGTERM);
        VERIFY_EXIT(cluster[0].program->waitForExit(), 0);
        QVERIFY(waitUntil([&] { return slack.messages.at(0) != waiting && queryOf(connection, ListActions{}); }));
        QCOMPARE(must(queryOf(connection, ListActions{})).items.at(0).status, ActionStatus::Withdrawn);
        QCOMPARE(slack.messages.size(), 1U);
    }

    void anExecutionThatAFrozenLeaderLeftOpenIsBrokenOff()
    {
        Cluster cluster(m_database, {.size = 1});
        cluster.startAll();
        const QString id = stringIn(member(cluster.ask(0, "POST /actions", marking(1)).json(), "id"));
        PostgresClient frozen(m_database.url("belay"));
        frozen.run(QString("BEGIN; SELECT pg_advisory_xact_lock(hashtextextended('belay %1', 0));"
                           "INSERT INTO marks (number) VALUES (1)")
                       .arg(id));
        PostgresClient watcher(m_database.url("belay"));
        QVERIFY(waitUntil([&] {
            return watcher.value("SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction' "
                                 "AND state_change < now() - interval '1 s'")
                == 1;
        }));
        cluster.ask(0, "POST /actions/" + id.toUtf8() + "/approve");
        QVERIFY(waitUntil([&] { return watcher.value("SELECT count(*) FROM marks") == 1; }));
        QVERIFY(!frozen.attempt("COMMIT"));
    }

    void aCommandOrADesktopLeadsOnlyWhereNoServerDoes()
    {
        Cluster cluster(m_database, {.size = 3});
        VERIFY_EXIT(cluster.run(0, {"tokens", "add", "ada", "--role", "viewer"}), 0);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const QString& name : cluster[1].options.environment.keys())
            environment.insert(name, cluster[1].options.environment[name]);
        const auto desktop =
            must(Access::toWorkspace({.workspace = cluster[1].folder.path(), .environment = environment}));
        VERIFY_OK(queryOf(desktop->connection(), ListTokens{}));
        QVERIFY(desktop->ownsEngine());

        cluster.start(2);
        QVERIFY(waitUntil([&] { return cluster.roleOf(2) == "leader"; }));
        QVERIFY(waitUntil([&] { return queryOf(desktop->connection(), ListTokens{}).ok(); }));
        QVERIFY(!desktop->ownsEngine());
        VERIFY_CONTAINS(cluster.run(0, {"tokens", "list"}).out, "ada");

        CuttingProxy dead(cluster[2].base.port());
        dead.cut();
        const QString links = QString("http://127.0.0.1:%1/%2/, %3")
                                  .arg(QString::number(dead.port()), Cluster::ownerToken, cluster[2].base.toString());
        VERIFY_CONTAINS(runBelay({"tokens", "list", "--attach", links}).out, "ada");
    }
};

BELAY_TEST(StandbyTest)
#include "standby_test.moc"
