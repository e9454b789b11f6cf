#include "app/tools/mcp/client.h"

#include "app/tools/mcp/handshake.h"
#include "app/tools/mcp/http_transport.h"
#include "app/tools/mcp/stdio_transport.h"
#include "app/tools/mcp/tool_lister.h"
#include "models/base/back_off.h"
#include "models/base/text.h"

namespace belay::mcp::client {
namespace {

constexpr auto ownRemark = "[belay] ";
/// From 1 s, the longest wait is a little over four minutes.
constexpr int longestBackOffFactor = 256;
/// A server that dies sooner after its start is still failing.
constexpr Milliseconds stableAfter = std::chrono::minutes(1);

std::unique_ptr<Transport> transportFor(const ServerSpec& spec)
{
    if (spec.isRemote())
        return std::make_unique<HttpTransport>(spec);
    return std::make_unique<StdioTransport>(spec);
}

} // namespace

Client::Client(ServerSpec spec, QObject* parent) : QObject(parent), m_spec(std::move(spec)), m_log(m_spec.secrets)
{
    m_startDeadline.setSingleShot(true);
    connect(&m_startDeadline, &QTimer::timeout, this, [this] {
        m_peer->end({ErrorCode::Timeout,
                     QString("The server was not ready within %1 s.")
                         .arg(std::chrono::duration<double>(m_spec.startTimeout).count())});
    });
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &Client::start);
    m_retry.start(0);
}

Client::~Client()
{
    // They refer to members, which would otherwise go first.
    qDeleteAll(findChildren<Peer*>(Qt::FindDirectChildrenOnly));
}

const Tool* Client::tool(const QString& name) const
{
    const auto found = std::ranges::find(m_tools, name, &Tool::name);
    return found == m_tools.end() ? nullptr : &*found;
}

QString Client::problemWithLog() const
{
    constexpr qsizetype linesShown = 8;
    QStringList lines = log().split('\n', Qt::SkipEmptyParts);
    // Node.js prints the frames of a stack after the cause.
    lines.removeIf([](const QString& line) { return line.startsWith(ownRemark) || line.startsWith("    at "); });
    // A server that fails at once has been started twice.
    lines.removeDuplicates();
    QString text = m_problem;
    for (const QString& line : lines.last(std::min(linesShown, lines.size())))
        text += '\n' + revealInvisible(shortened(line, 300));
    return text;
}

QString Client::presentable(const QString& text) const
{
    return revealInvisible(shortened(m_log.blanked(text).simplified(), 2000));
}

void Client::start()
{
    ++m_starts;
    m_retry.stop();
    m_startDeadline.start(m_spec.startTimeout);
    setState(State::Starting, m_problem);
    connectPeer(true);
}

void Client::connectPeer(bool withProbe)
{
    auto* peer = new Peer(transportFor(m_spec), this);
    auto* handshake = new Handshake(*peer);
    m_peer = peer;
    connect(&peer->transport(), &Transport::logged, this, [this](const QByteArray& bytes) {
        m_log.append(bytes);
        emit logged();
    });
    connect(peer, &Peer::ended, this, [this, handshake](const Error& why) {
        lose(why, handshake->isProbing() && !m_spec.isRemote() && m_startDeadline.isActive());
    });
    connect(handshake, &Handshake::succeeded, this,
            [this, peer](const Json& capabilities) { watchTools(*peer, capabilities); });

    if (const Result<> opened = peer->transport().open(); !opened)
        peer->end(opened.error());
    else if (withProbe)
        handshake->discover(m_spec);
    else
        handshake->initialize();
}

void Client::watchTools(Peer& peer, const Json& capabilities)
{
    m_revision = peer.revision();
    auto* lister = new ToolLister(peer, m_spec);
    connect(lister, &ToolLister::noted, this, &Client::note);
    connect(lister, &ToolLister::outdated, this, [this] { m_toolsOutdated = true; });
    connect(lister, &ToolLister::listed, this, [this](const std::vector<Tool>& tools) {
        m_startDeadline.stop();
        const bool isNews = std::exchange(m_tools, tools) != tools;
        m_toolsOutdated = false;
        if (m_state != State::Ready) {
            m_readyFor.start();
            setState(State::Ready);
        } else if (isNews) {
            emit changed();
        }
        releaseWaiters();
    });
    connect(lister, &ToolLister::failed, this, [this](const Error& why) {
        if (m_state == State::Starting)
            return m_peer->end(why);
        // Calls under way may still be answered, so the connection stays.
        note("The tools could not be listed again. " + why.message);
        m_toolsOutdated = false;
        releaseWaiters();
    });
    lister->start(capabilities);
}

void Client::lose(const Error& why, bool diedOfProbe)
{
    std::exchange(m_peer, nullptr)->deleteLater();
    // Some servers exit on any request before `initialize`.
    if (diedOfProbe)
        return connectPeer(false);

    m_startDeadline.stop();
    m_toolsOutdated = false;
    if (m_state == State::Ready && m_readyFor.hasExpired(stableAfter.count()))
        m_failures = 0;
    m_retry.start(backOffAfter(m_failures++, m_spec.firstBackOff, longestBackOffFactor * m_spec.firstBackOff));
    note(why.message);
    setState(State::Failed, presentable(why.message));
    releaseWaiters();
}

void Client::reconnectNow()
{
    if (m_state == State::Failed)
        start();
}

void Client::whenSettled(QObject* context, std::function<void()> then)
{
    m_waiters.push_back({context, std::move(then)});
    QTimer::singleShot(0, this, [this] {
        if (m_state != State::Starting && !m_toolsOutdated)
            releaseWaiters();
    });
}

void Client::releaseWaiters()
{
    for (const Waiter& waiter : std::exchange(m_waiters, {})) {
        if (waiter.context)
            waiter.then();
    }
}

void Client::close()
{
    if (m_state == State::Closed)
        return;
    m_retry.stop();
    m_startDeadline.stop();
    m_toolsOutdated = false;
    setState(State::Closed, "The connection to the server was closed.");
    releaseWaiters();
    if (!m_peer)
        return QTimer::singleShot(0, this, &Client::closed);

    for (QObject* part : m_peer->children())
        part->disconnect(this);
    m_peer->disconnect(this);
    connect(m_peer, &Peer::ended, this, &Client::closed, Qt::QueuedConnection);
    m_peer->transport().close();
}

void Client::setState(State state, const QString& problem)
{
    m_state = state;
    m_problem = problem;
    emit changed();
}

void Client::note(const QString& remark)
{
    m_log.append((ownRemark + presentable(remark) + '\n').toUtf8());
    emit logged();
}

} // namespace belay::mcp::client
