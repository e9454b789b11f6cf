#pragma once

#include "tests/crash/servers/database_line.h"
#include "tests/crash/servers/network.h"
#include "tests/support/postgres/postgres_server.h"
#include "tests/support/program.h"
#include "tests/support/serving/raw_client.h"

#include <QNetworkAccessManager>

namespace belay::test {

/// Real servers of one store on PostgreSQL, each with a folder of its own and its own line to the store.
///
/// The action `mark(number)` adds a row to the table `marks`, which has no constraint that would stop a second run.
class Cluster
{
public:
    static constexpr auto ownerToken = "the-owner-of-all-servers";

    struct Options
    {
        int size = 2;
        bool isPooled = false;
        bool isSpreadOut = false;     ///< Over network namespaces, if the system allows it.
        Json config = Json::object(); ///< Merged into `belay.json`.
    };

    struct Machine
    {
        QTemporaryDir folder;
        std::unique_ptr<DatabaseLine> line;
        ProgramOptions options;
        std::unique_ptr<Program> program;
        QString link;
        QUrl base;
        QString earlierLogs;
    };

    /// No server is started. What the database held is dropped.
    Cluster(const PostgresServer& database, const Options& options);

    [[nodiscard]] int size() const { return static_cast<int>(m_machines.size()); }
    [[nodiscard]] bool hasNamespaces() const { return m_network.isReal(); }
    Machine& operator[](int index) { return m_machines.at(static_cast<std::size_t>(index)); }
    /// Merges this into one machine's `belay.json`.
    void configure(int index, const Json& patch);

    /// Starts its server, on the port that it had before, and waits until that listens.
    void start(int index, const QStringList& more = {});
    /// One after the other, so that the first leads.
    void startAll();
    /// Cuts it off from the store, and with namespaces from everything.
    void partition(int index, bool isCutOff);
    /// Runs a command in its folder.
    Exit run(int index, const QStringList& arguments);

    /// As the owner. A reply with the status 0 means that none came.
    void send(int index, const QByteArray& line, const Json& body, const QByteArray& idempotencyKey, QObject* context,
              const std::function<void(const HttpReply&)>& done);
    HttpReply ask(int index, const QByteArray& line, const Json& body = {});
    /// Waits until it is healthy, and gives its role.
    QString roleOf(int index);
    /// Waits until all are healthy and one says that it leads.
    int leader();
    /// For `--attach`.
    [[nodiscard]] QString links() const;
    [[nodiscard]] QString logs() const;

private:
    Network m_network;
    std::optional<Pooler> m_pooler;
    std::optional<DatabaseLine> m_shopLine;
    std::vector<Machine> m_machines;
    QNetworkAccessManager m_client;
};

} // namespace belay::test
