#include "tests/crash/servers/cluster.h"

#include "tests/support/files.h"
#include "tests/support/testing.h"

#include <QNetworkProxy>
#include <QNetworkReply>
#include <QRegularExpression>

#include <csignal>
#include <sys/prctl.h>

namespace belay::test {
namespace {

constexpr auto clusterConfig = R"json({
    "name": "Marks", "store": "${STORE_URL}", "sources": {"shop": {"url": "${SHOP_URL}"}},
    "actions": {"mark": {"params": {"number": {"type": "integer"}},
                         "effects": ["INSERT INTO marks (number) VALUES (:number)"]}}})json";

} // namespace

Cluster::Cluster(const PostgresServer& database, const Options& options)
    : m_network(options.isSpreadOut ? options.size : 0), m_machines(static_cast<std::size_t>(options.size))
{
    database.reset("CREATE TABLE marks (id serial PRIMARY KEY, number int)");
    std::ignore = database.newStore();
    if (options.isPooled)
        m_pooler.emplace(database, 10);
    const QString socketFolder = m_pooler ? m_pooler->socketFolder() : database.socketFolder();
    m_shopLine.emplace(m_network.ownAddress(), socketFolder);
    m_client.setProxy(QNetworkProxy::NoProxy);
    for (int index = 0; index < size(); ++index) {
        Machine& machine = (*this)[index];
        machine.line = std::make_unique<DatabaseLine>(m_network.ownAddress(), socketFolder);
        machine.options.environment = {{"STORE_URL", machine.line->url("keeper")},
                                       {"SHOP_URL", m_shopLine->url("belay")},
                                       {"OPERATOR_KEY", ownerToken}};
        machine.options.confine = [enter = m_network.entryTo(index)] {
            enter();
            prctl(PR_SET_PDEATHSIG, SIGKILL);
        };
        writeFile(machine.folder.filePath("belay.json"), clusterConfig);
        configure(index, options.config);
    }
}

void Cluster::configure(int index, const Json& patch)
{
    const QString path = (*this)[index].folder.filePath("belay.json");
    Json config = must(parseJson(readFile(path)));
    config.merge_patch(patch);
    writeFile(path, toBytes(config, 2));
}

void Cluster::start(int index, const QStringList& more)
{
    Machine& machine = (*this)[index];
    if (machine.program)
        machine.earlierLogs += machine.program->errors();

    const int port = hasNamespaces() ? 8008 : machine.base.port(0);
    QStringList arguments{"serve", "-w", machine.folder.path(), "--port", QString::number(port)};
    if (hasNamespaces())
        arguments << "--host" << m_network.addressOf(index).toString() << "--trust-proxy";
    machine.program = std::make_unique<Program>(arguments + more, machine.options);
    if (!machine.program->waitFor("\n"))
        abortTest(machine.program->errors());
    machine.link = machine.program->output().trimmed();
    machine.base = QUrl(machine.link).resolved(QUrl("/"));
}

void Cluster::startAll()
{
    for (int index = 0; index < size(); ++index) {
        start(index);
        roleOf(index);
    }
}

void Cluster::partition(int index, bool isCutOff)
{
    if (hasNamespaces())
        m_network.plug(index, !isCutOff);
    else
        (*this)[index].line->stall(isCutOff);
}

Exit Cluster::run(int index, const QStringList& arguments)
{
    return runBelay(arguments + QStringList{"-w", (*this)[index].folder.path()}, (*this)[index].options);
}

void Cluster::send(int index, const QByteArray& line, const Json& body, const QByteArray& idempotencyKey,
                   QObject* context, const std::function<void(const HttpReply&)>& done)
{
    const QByteArrayList words = line.split(' ');
    QNetworkRequest request((*this)[index].base.resolved(QUrl(QString::fromUtf8(words.back()))));
    request.setRawHeader("Authorization", QByteArray("Bearer ") + ownerToken);
    request.setHeader(QNetworkRequest::ContentTypeHeader, "application/json");
    if (!idempotencyKey.isEmpty())
        request.setRawHeader("Idempotency-Key", idempotencyKey);
    QNetworkReply* reply =
        m_client.sendCustomRequest(request, words.front(), body.is_null() ? QByteArray() : toBytes(body));
    QObject::connect(reply, &QNetworkReply::finished, reply, &QObject::deleteLater);
    QObject::connect(reply, &QNetworkReply::finished, context, [reply, done] {
        const QByteArray text = reply->isOpen() ? reply->readAll() : QByteArray();
        done({parseJson(text) ? reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt() : 0, {}, text});
    });
}

HttpReply Cluster::ask(int index, const QByteArray& line, const Json& body)
{
    std::optional<HttpReply> answer;
    send(index, line, body, {}, &m_client, [&answer](const HttpReply& reply) { answer = reply; });
    if (!waitUntil([&] { return answer.has_value(); }))
        abortTest("No reply came to " + line + '\n' + logs());
    return *answer;
}

QString Cluster::roleOf(int index)
{
    HttpReply health;
    if (!waitUntil([&] { return (health = ask(index, "GET /health")).status == 200; }))
        abortTest("A server did not become healthy.\n" + health.body + logs());
    return stringIn(member(health.json(), "role"));
}

int Cluster::leader()
{
    int found = -1;
    const auto look = [&] {
        for (int index = 0; index < size(); ++index)
            found = roleOf(index) == "leader" ? index : found;
        return found >= 0;
    };
    if (!waitUntil(look))
        abortTest("No server leads.\n" + logs());
    return found;
}

QString Cluster::links() const
{
    QStringList all{m_machines.front().link};
    for (auto other = m_machines.begin() + 1; other != m_machines.end(); ++other)
        all << other->base.toString();
    return all.join(',');
}

QString Cluster::logs() const
{
    static const QRegularExpression audit("^.* belay\\.audit\\b.*\\n", QRegularExpression::MultilineOption);
    QString text;
    for (const Machine& machine : m_machines) {
        QString log = machine.earlierLogs + (machine.program ? machine.program->errors() : QString());
        text += "--- " + machine.base.toString() + '\n' + log.remove(audit).right(1'200);
    }
    return text;
}

} // namespace belay::test
