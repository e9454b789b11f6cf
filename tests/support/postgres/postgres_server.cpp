#include "tests/support/postgres/postgres_server.h"

#include "tests/support/files.h"
#include "tests/support/testing.h"

#include <QDir>
#include <libpq-fe.h>

#include <csignal>
#include <grp.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace belay::test {
namespace {

/// PostgreSQL refuses to run as root.
constexpr uid_t nobody = 65534;

QString serverProgram(const QString& name)
{
    if (const QString folder = qEnvironmentVariable("BELAY_TEST_POSTGRESQL_BIN"); !folder.isEmpty()) {
        if (!QDir(folder).exists(name))
            abortTest(QString("BELAY_TEST_POSTGRESQL_BIN names %1, which has no %2.").arg(folder, name));
        return QDir(folder).absoluteFilePath(name);
    }
    const QDir versions("/usr/lib/postgresql");
    for (const QString& version : versions.entryList({"[1-9]*"}, QDir::Dirs, QDir::Name | QDir::Reversed)) {
        if (versions.exists(version + "/bin/postgres"))
            return versions.filePath(version + "/bin/" + name);
    }
    abortTest("The PostgreSQL server is not installed. ./dev test installs it.");
}

void startIn(const QTemporaryDir& folder, QProcess& process, const QString& program, const QStringList& arguments)
{
    if (geteuid() == 0 && chown(qPrintable(folder.path()), nobody, nobody) != 0)
        abortTest("Cannot hand over " + folder.path());
    process.setWorkingDirectory(folder.path());
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setStandardOutputFile(folder.filePath("log"));
    process.setChildProcessModifier([] {
        if (geteuid() == 0 && (setgroups(0, nullptr) != 0 || setgid(nobody) != 0 || setuid(nobody) != 0))
            _exit(1);
        prctl(PR_SET_PDEATHSIG, SIGQUIT);
    });
    process.start(program, arguments);
}

Json cellIn(const PGresult* result, int row, int column)
{
    constexpr std::array<Oid, 3> integers{20, 21, 23};
    if (PQgetisnull(result, row, column))
        return nullptr;
    const char* text = PQgetvalue(result, row, column);
    return std::ranges::count(integers, PQftype(result, column)) > 0 ? Json(std::stoll(text)) : Json(text);
}

} // namespace

PostgresClient::PostgresClient(const QString& url) : m_handle(PQconnectdb(url.toUtf8().constData()))
{
    run("SET client_min_messages = error");
}

PostgresClient::~PostgresClient()
{
    PQfinish(m_handle);
}

Result<Json> PostgresClient::attempt(const QString& sql)
{
    const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQexec(m_handle, sql.toUtf8().constData()), PQclear);
    if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR)
        return Error{ErrorCode::Invalid, PQerrorMessage(m_handle) + (" in " + sql.left(300))};
    Json found = Json::array();
    for (int row = 0; row < PQntuples(result.get()); ++row) {
        Json& cells = found.emplace_back(Json::array());
        for (int column = 0; column < PQnfields(result.get()); ++column)
            cells.push_back(cellIn(result.get(), row, column));
    }
    return found;
}

Json PostgresClient::rows(const QString& sql)
{
    return must(attempt(sql));
}

PostgresServer::PostgresServer()
{
    const QString data = m_folder.filePath("data");
    QProcess initdb;
    startIn(m_folder, initdb, serverProgram("initdb"),
            {"--no-sync", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", data});
    if (!initdb.waitForFinished(-1) || initdb.exitCode() != 0)
        abortTest("initdb failed: " + readFile(m_folder.filePath("log")));
    writeFile(data + "/pg_hba.conf", "local all guarded scram-sha-256\nlocal all all trust\n");

    startIn(m_folder, m_server, serverProgram("postgres"),
            {"-D", data, "-k", m_folder.path(), "--listen_addresses=", "--fsync=off", "--autovacuum=off",
             "--TimeZone=UTC", "--shared_buffers=32MB", "--dynamic_shared_memory_type=mmap"});
    const QString maintenance = "postgresql://postgres@/postgres?host=" + m_folder.path();
    if (!waitUntil([&] { return PQping(qPrintable(maintenance)) == PQPING_OK; }))
        abortTest("PostgreSQL did not start: " + readFile(m_folder.filePath("log")));
    PostgresClient superuser(maintenance);
    superuser.run(QString("CREATE ROLE owner LOGIN; CREATE ROLE belay LOGIN; CREATE ROLE reader LOGIN;"
                          "CREATE ROLE keeper LOGIN;"
                          "CREATE ROLE guarded LOGIN IN ROLE belay PASSWORD '%1'")
                      .arg(password));
    superuser.run("CREATE DATABASE shop OWNER owner");
}

PostgresServer::~PostgresServer()
{
    if (m_server.state() == QProcess::Running)
        kill(static_cast<pid_t>(m_server.processId()), SIGQUIT);
    m_server.waitForFinished();
}

QString PostgresServer::url(const QString& user, const QString& socketFolder) const
{
    return "postgresql://" + user + "@/shop?host=" + (socketFolder.isEmpty() ? m_folder.path() : socketFolder);
}

void PostgresServer::reset(const QString& schema) const
{
    PostgresClient(url("postgres"))
        .run("DROP OWNED BY owner CASCADE; DROP OWNED BY belay; DROP SCHEMA IF EXISTS public CASCADE;"
             "GRANT ALL ON DATABASE shop TO owner; SET ROLE owner; CREATE SCHEMA public;"
             "GRANT USAGE ON SCHEMA public TO PUBLIC; GRANT CREATE ON SCHEMA public TO belay;"
             "ALTER DEFAULT PRIVILEGES GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO belay;"
             "ALTER DEFAULT PRIVILEGES GRANT USAGE ON SEQUENCES TO belay;"
             "ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO belay;"
             + schema);
}

QString PostgresServer::newStore(const QString& socketFolder) const
{
    PostgresClient(url("postgres")).run("DROP OWNED BY keeper CASCADE; GRANT CREATE ON DATABASE shop TO keeper");
    return url("keeper", socketFolder);
}

Pooler::Pooler(const PostgresServer& server, int connections)
{
    writeFile(m_folder.filePath("users"), "\"belay\" \"\"\n\"keeper\" \"\"\n");
    writeFile(m_folder.filePath("pool.ini"),
              QString("[databases]\nshop = host=%1\n[pgbouncer]\nlisten_port = 5432\nunix_socket_dir = %2\n"
                      "auth_type = trust\nauth_file = users\npool_mode = transaction\ndefault_pool_size = %3\n")
                  .arg(server.socketFolder(), m_folder.path(), QString::number(connections))
                  .toUtf8());
    startIn(m_folder, m_process, "/usr/sbin/pgbouncer", {"pool.ini"});
    if (!waitUntil([&] { return PQping(qPrintable(server.url("belay", m_folder.path()))) == PQPING_OK; }))
        abortTest("PgBouncer did not start: " + readFile(m_folder.filePath("log")));
}

Pooler::~Pooler()
{
    m_process.kill();
    m_process.waitForFinished();
}

Json storeForTest()
{
    if (qgetenv("BELAY_TEST_STORE") != "postgresql")
        return nullptr;
    static const PostgresServer server;
    static int made = 0;
    const QString name = QString("store_%1").arg(++made);
    PostgresClient(server.url("postgres")).run("CREATE DATABASE " + name + " OWNER keeper");
    return server.url("keeper").replace("/shop?", '/' + name + '?');
}

QString trigger(const QString& event, const QString& steps, const QString& variables)
{
    return QString("CREATE FUNCTION f%1() RETURNS trigger LANGUAGE plpgsql AS $$ DECLARE %4 BEGIN %3; "
                   "IF TG_OP = 'DELETE' THEN RETURN OLD; END IF; RETURN NEW; END $$;"
                   "CREATE TRIGGER g%1 %2 FOR EACH ROW EXECUTE FUNCTION f%1();")
        .arg(QString::number(qHash(event + steps) % 1'000'000), event, steps, variables);
}

QString postgresNorthwind()
{
    const QString script = qEnvironmentVariable("BELAY_TEST_NORTHWIND_POSTGRESQL",
                                                sourcePath("../shared/data/northwind-postgresql/northwind.sql"));
    return QFile::exists(script) ? QString::fromUtf8(readFile(script)) : QString();
}

} // namespace belay::test
