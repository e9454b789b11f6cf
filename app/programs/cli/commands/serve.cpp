#include "app/platform/logging/log.h"
#include "app/platform/remote/engine_address.h"
#include "app/programs/cli/options/mcp_options.h"
#include "app/server/auth/tokens.h"
#include "app/server/cluster/node.h"
#include "app/tools/workspace/workspace.h"

#include <QElapsedTimer>
#include <QNetworkInterface>

namespace belay {
namespace {

constexpr int defaultPort = 8008;
constexpr qsizetype shortestPublicKey = 16;

/// What the command line asks for.
struct ServePlan
{
    PortOptions port;
    bool behindProxy = false;
    std::vector<QUrl> publicHosts;
    mcp::ServingOptions mcp;
    QUrl peer; ///< Empty unless it was given.

    [[nodiscard]] bool isPublic() const { return behindProxy || !port.address.isLoopback(); }
};

Error wrongServeOption(const QString& message)
{
    return {ErrorCode::Configuration, message};
}

Result<> planAddress(const Arguments& arguments, ServePlan& plan)
{
    const QString host = arguments.value("host");
    if (arguments.has("host") && host != "localhost" && !plan.port.address.setAddress(host)) {
        return wrongServeOption(QString("--host must be an address of this machine, such as 127.0.0.1 or 0.0.0.0, not "
                                        "\"%1\". A name goes in --public-host.")
                                    .arg(host));
    }
    for (const QString& name : arguments.value("public-host").split(',', Qt::SkipEmptyParts)) {
        const QUrl& url = plan.publicHosts.emplace_back(urlWithAuthority("https", name.trimmed()));
        if (!url.isValid())
            return wrongServeOption(QString("--public-host must be HOST or HOST:PORT, not \"%1\".").arg(name));
        plan.port.hosts.names << url.host();
    }
    plan.behindProxy = arguments.has("trust-proxy");
    plan.port.hosts.anyAddress = plan.isPublic();
    plan.port.trustsLoopback = arguments.has("trust-loopback");
    if (plan.port.trustsLoopback && plan.behindProxy)
        return wrongServeOption(
            "--trust-loopback cannot go with --trust-proxy: every caller would come from loopback.");
    return Done{};
}

Result<> planTls(const Arguments& arguments, ServePlan& plan)
{
    if (arguments.has("tls-cert") != arguments.has("tls-key"))
        return wrongServeOption("--tls-cert and --tls-key go together.");
    if (!arguments.has("tls-cert")) {
        if (plan.port.address.isLoopback() || plan.behindProxy)
            return Done{};
        return wrongServeOption("Tokens would cross the network in the clear. Give --tls-cert and --tls-key, or "
                                "--trust-proxy if only a proxy that adds TLS can reach this address.");
    }
    const Result<QSslConfiguration> tls =
        http::loadCertificate(arguments.value("tls-cert"), arguments.value("tls-key"));
    if (!tls)
        return tls.error();
    plan.port.tls = *tls;
    for (const QString& name : tls->localCertificate().subjectAlternativeNames().values(QSsl::DnsEntry))
        plan.port.hosts.names << name.toLower();
    return Done{};
}

Result<> planPeer(const Arguments& arguments, ServePlan& plan)
{
    plan.peer = urlWithAuthority("tls", arguments.value("peer"));
    if (arguments.has("peer") && !plan.peer.isValid())
        return wrongServeOption(QString("--peer must be HOST or HOST:PORT, not \"%1\".").arg(arguments.value("peer")));
    return Done{};
}

/// Unless told otherwise, the other servers reach this one where its clients do.
void placeAmongPeers(const ServePlan& plan, NodeOptions& node)
{
    const QList<QHostAddress> own = QNetworkInterface::allAddresses();
    if (plan.peer.isValid()) {
        const QHostAddress named(plan.peer.host());
        node.peerAddress = own.contains(named) || named.isLoopback() ? named : QHostAddress(QHostAddress::Any);
        node.peerHost = plan.peer.host();
        node.peerPort = static_cast<quint16>(plan.peer.port(0));
        return;
    }
    node.peerAddress = plan.port.address;
    if (plan.port.address.isEqual(QHostAddress::Any, QHostAddress::ConvertUnspecifiedAddress)) {
        const auto outer = std::ranges::find_if(own, &QHostAddress::isGlobal);
        node.peerAddress = outer == own.end() ? QHostAddress(QHostAddress::LocalHost) : *outer;
    }
    node.peerHost = node.peerAddress.toString();
}

/// The address under which clients are most likely to reach the server.
QUrl advertisedBase(const ServePlan& plan, quint16 port)
{
    QUrl url = plan.publicHosts.empty() ? QUrl() : plan.publicHosts.front();
    url.setPath("/");
    if (!url.host().isEmpty() && plan.behindProxy)
        return url;

    url.setScheme(plan.port.tls ? "https" : "http");
    url.setPort(url.port(port));
    if (!url.host().isEmpty())
        return url;
    const QHostAddress& address = plan.port.address;
    const bool isEveryAddress = address.isEqual(QHostAddress::Any, QHostAddress::ConvertUnspecifiedAddress);
    url.setHost(isEveryAddress ? "127.0.0.1" : address.toString());
    if (plan.port.tls) {
        const auto certified = plan.port.tls->localCertificate().subjectAlternativeNames();
        QStringList names = certified.values(QSsl::DnsEntry);
        names.removeIf([](const QString& name) { return name.startsWith('*'); });
        if (!names.isEmpty() && (isEveryAddress || !certified.contains(QSsl::IpAddressEntry, url.host())))
            url.setHost(names.back()); // Qt lists the certificate's first name last.
    }
    return url;
}

/// Runs the workspace's engine and its server until it is asked to end.
class Serving : public QObject
{
public:
    Serving(Invocation& invocation, QString workspace, ServePlan plan)
        : QObject(&invocation), m_invocation(invocation), m_workspace(std::move(workspace)), m_plan(std::move(plan))
    {
        m_waited.start();
    }

    void start()
    {
        const Result<Config> config = loadConfig(m_workspace, m_invocation.environment());
        if (config && !config->store.isEmpty()) {
            if (const Result<> joined = join(*config); !joined)
                m_invocation.fail(joined.error());
            return;
        }
        const Timestamp startedAt = currentTime();
        Result<std::unique_ptr<Host>> host =
            Host::start({.workspace = m_workspace, .environment = m_invocation.environment()});
        if (!host)
            return host.error().code == ErrorCode::Conflict ? awaitLock() : m_invocation.fail(host.error());
        m_host = *std::move(host);
        if (const Result<> serving = serve(startedAt); !serving)
            m_invocation.fail(serving.error());
    }

private:
    /// One command at a terminal soon lets go. So may a program that is starting or ending, whatever is announced.
    void awaitLock()
    {
        const std::optional<Announcement> running = readAnnouncement(m_workspace);
        const bool staysLong = running && running->holder != EngineHolder::OneCommand;
        if (!m_waited.hasExpired(staysLong ? 1'000 : 15'000))
            return QTimer::singleShot(std::chrono::milliseconds(50), this, &Serving::start);

        const QString holder = running
            ? QString("a Belay %1 (process %2)").arg(nameOf(running->holder), QString::number(running->pid))
            : QString("another Belay process");
        m_invocation.fail({ErrorCode::Conflict,
                           QString("This workspace is already served by %1. Commands here reach that engine by "
                                   "themselves; to serve it anew, end that program first.")
                               .arg(holder)});
    }

    [[nodiscard]] Result<ServerOptions> optionsFor(const Config& config) const
    {
        const Result<QString> token = ownerToken(m_workspace, m_invocation.environment());
        if (!token)
            return token.error();
        const QUrl& address = config.publicUrl;
        const bool isPublic = m_plan.isPublic() || (!address.isEmpty() && !isLoopbackHost(address.host()));
        if (isPublic && token->size() < shortestPublicKey)
            return wrongServeOption("The owner's token could be guessed. Use an OPERATOR_KEY of at least 16 random "
                                    "characters, or none, so that Belay makes one.");
        return ServerOptions{.workspace = m_workspace, .ownerToken = *token, .mcp = m_plan.mcp};
    }

    static Error withAdvice(const Error& unusablePort)
    {
        return {unusablePort.code, unusablePort.message + " Choose another with --host or --port."};
    }

    Result<> serve(Timestamp startedAt)
    {
        const std::shared_ptr<const Config> config = m_host->config();
        Result<ServerOptions> options = optionsFor(*config);
        if (!options)
            return options.error();
        options->engineStart = startedAt;
        m_server = std::make_unique<Server>(*m_host, *options);
        const Result<quint16> port = m_server->listen(m_plan.port);
        if (!port)
            return withAdvice(port.error());
        m_host->advertise(advertisedBase(m_plan, *port));
        m_server->shareAt(advertisedBase(m_plan, *port));
        if (const Result<> listening = m_server->listenLocally(); !listening)
            return listening.error();
        runUntilInterrupted(*m_server);
        printLink(config->name, options->ownerToken, *port);
        return Done{};
    }

    /// With a store that servers share.
    Result<> join(const Config& config)
    {
        const Result<ServerOptions> options = optionsFor(config);
        if (!options)
            return options.error();
        NodeOptions node{.store = config.store,
                         .host = {.workspace = m_workspace, .environment = m_invocation.environment()},
                         .server = *options};
        placeAmongPeers(m_plan, node);
        m_node = std::make_unique<Node>(std::move(node));
        const Result<quint16> port = m_node->listen(m_plan.port);
        if (!port)
            return withAdvice(port.error());
        if (const Result<> joined = m_node->join(advertisedBase(m_plan, *port)); !joined)
            return joined.error();
        runUntilInterrupted(*m_node);
        printLink(config.name, options->ownerToken, *port);
        return Done{};
    }

    template<class Listening>
    void runUntilInterrupted(Listening& listening)
    {
        connect(&listening, &Listening::stopped, this, [this] { m_invocation.end(ExitStatus::Done); });
        m_invocation.onInterrupt([this, &listening] {
            m_invocation.console().note("Shutting down.");
            listening.shutDown();
        });
    }

    void printLink(const QString& name, const QString& token, quint16 port)
    {
        Console& console = m_invocation.console();
        const QString link = linkTo(advertisedBase(m_plan, port), token);
        const QString address = m_plan.port.address.toString();
        console.note(QString("Serving %1 on %2, port %3. The link holds the owner's token.")
                         .arg(name, address, QString::number(port)));
        if (m_invocation.wantsJson())
            console.printData(toBytes({{"link", link}, {"host", address}, {"port", port}}) + '\n');
        else
            console.print(Line(link, Style::Accent));
    }

    Invocation& m_invocation;
    QString m_workspace;
    ServePlan m_plan;
    QElapsedTimer m_waited;
    std::unique_ptr<Host> m_host;
    std::unique_ptr<Server> m_server;
    std::unique_ptr<Node> m_node;
};

void serveWorkspace(Invocation& invocation)
{
    std::optional<qint64> port;
    if (!invocation.readNumber("port", 0, std::numeric_limits<quint16>::max(), port))
        return;
    const std::optional<mcp::ServingOptions> mcpOptions = readMcpOptions(invocation);
    if (!mcpOptions)
        return;
    ServePlan plan{.mcp = *mcpOptions};
    plan.port.port = static_cast<quint16>(port.value_or(defaultPort));
    for (const auto step : {planAddress, planTls, planPeer}) {
        if (const Result<> planned = step(invocation.arguments(), plan); !planned)
            return invocation.fail(planned.error());
    }
    logToStandardError();
    if (const std::optional<QString> workspace = invocation.workspace())
        (new Serving(invocation, *workspace, std::move(plan)))->start();
}

} // namespace

Verbs serveVerbs()
{
    return {{.name = "serve",
             .summary = "Run the workspace without a window, for REST, MCP and attached desktops",
             .options = withMcpOptions(
                 {{"host", "ADDRESS", "Listen here, not on 127.0.0.1; needs TLS or --trust-proxy"},
                  {"port", "PORT", "8008 by default; 0 picks a free one"},
                  {"tls-cert", "FILE", "The certificate and its chain, in PEM"},
                  {"tls-key", "FILE", "The certificate's unencrypted key, in PEM"},
                  {"trust-proxy", "", "A proxy in front adds TLS"},
                  {"trust-loopback", "", "Programs on this machine need no token for the Heist control API"},
                  {"public-host", "HOST[:PORT]", "The name that clients use; commas separate several"},
                  {"peer", "HOST[:PORT]", "Where the store's other servers reach this one; --host by default"}}),
             .run = serveWorkspace,
             .attaches = false,
             .details = "It prints the owner's link and runs until Ctrl+C or SIGTERM. The link's token is "
                        "OPERATOR_KEY, or else the one kept in .belay/owner.token. Give others tokens of their own "
                        "with \"belay tokens add\"."}};
}

} // namespace belay
