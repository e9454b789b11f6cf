#include "app/server/access/access.h"

#include "app/platform/remote/browser_login.h"
#include "app/platform/remote/remote_connection.h"
#include "app/server/access/saved_logins.h"
#include "app/server/access/served_engine.h"
#include "app/server/host/accounts.h"
#include "app/server/host/announcement.h"

namespace belay {
namespace {

EngineAddress announcedAddress(const Announcement& announcement, const QString& token)
{
    const QString authority = QString("127.0.0.1:%1").arg(announcement.port);
    return {QUrl("http://" + authority + '/'), token, authority};
}

std::unique_ptr<Connection> connectLocally(const QString& workspace, const QString& token)
{
    return std::make_unique<RemoteConnection>(RemoteOptions{.locate = [workspace, token]() -> Result<EngineAddress> {
        const std::optional<Announcement> announcement = readAnnouncement(workspace);
        if (!announcement)
            return Error{ErrorCode::Unavailable, "The workspace's engine does not take connections."};
        return announcedAddress(*announcement, token);
    }});
}

class OwnEngine : public Access
{
public:
    OwnEngine(std::unique_ptr<ServedEngine> engine, const HostOptions& options)
        : m_workspace(options.workspace),
          m_engine(std::move(engine)),
          m_connection(m_engine->host()->connect(localActor()))
    { }

    [[nodiscard]] std::unique_ptr<Connection> connectWith(const QString& token) const override
    {
        return connectLocally(m_workspace, token);
    }

    Connection& connection() override { return *m_connection; }
    [[nodiscard]] bool ownsEngine() const override { return true; }

private:
    QString m_workspace;
    std::unique_ptr<ServedEngine> m_engine;
    std::unique_ptr<Connection> m_connection;
};

/// Follows a workspace's engine from process to process, and runs it when no other does. Even then it goes through
/// the port, so that a take-over is just one more reconnection.
class SharedEngine : public Access
{
public:
    explicit SharedEngine(HostOptions options, std::unique_ptr<ServedEngine> engine = {})
        : m_options(std::move(options)),
          m_engine(std::move(engine)),
          m_connection({.locate = [this] { return locate(); }, .followsWorkspace = true})
    { }

    Connection& connection() override { return m_connection; }
    [[nodiscard]] bool ownsEngine() const override { return m_engine && m_engine->runsEngine(); }
    [[nodiscard]] std::unique_ptr<Connection> connectWith(const QString& token) const override
    {
        return connectLocally(m_options.workspace, token);
    }

private:
    Result<EngineAddress> locate()
    {
        std::optional<Error> obstacle;
        if (!m_engine) {
            Result<std::unique_ptr<ServedEngine>> engine = ServedEngine::start(m_options);
            if (engine)
                m_engine = *std::move(engine);
            else if (engine.error().code != ErrorCode::Conflict)
                obstacle = engine.error();
        }
        const std::optional<Announcement> announcement = readAnnouncement(m_options.workspace);
        // A broken belay.json stops a new engine but not a running one, so an announcement still gets one try.
        if (obstacle && (!announcement || std::exchange(m_triedSecret, announcement->secret) == announcement->secret))
            return *obstacle;
        if (!announcement) {
            return Error{
                ErrorCode::Disconnected,
                "Another Belay process holds this workspace, but does not take connections. Close it, or wait."};
        }
        EngineAddress address = announcedAddress(*announcement, announcement->secret);
        if (m_engine && m_engine->host())
            address.location = "embedded";
        return address;
    }

    HostOptions m_options;
    std::unique_ptr<ServedEngine> m_engine;
    QString m_triedSecret;
    RemoteConnection m_connection;
};

class LinkedEngine : public Access
{
public:
    explicit LinkedEngine(RemoteOptions options) : m_options(std::move(options)), m_connection(m_options) { }

    Connection& connection() override { return m_connection; }
    [[nodiscard]] bool ownsEngine() const override { return false; }

    [[nodiscard]] std::unique_ptr<Connection> connectWith(const QString& token) const override
    {
        RemoteOptions options = m_options;
        Result<EngineAddress> address = options.locate();
        if (address)
            address->token = token;
        options.locate = [address] { return address; };
        for (EngineAddress& other : options.alternatives)
            other.token = token;
        return std::make_unique<RemoteConnection>(std::move(options));
    }

private:
    RemoteOptions m_options;
    RemoteConnection m_connection;
};

/// `token` is for a link that has none, and for which `belay login` has none.
Result<EngineAddress> addressIn(const QString& link, const QString& token)
{
    const Result<QUrl> server = parseServerAddress(link);
    if (const QString saved = server ? savedToken(*server) : QString(); !saved.isEmpty())
        return parseLink(linkTo(*server, saved));
    QUrl base(link);
    if (token.isEmpty() || base.path().size() > 1) {
        Result<EngineAddress> address = parseLink(link);
        if (address || !server)
            return address;
        return Error{address.error().code, address.error().message + R"( Or run "belay login" first.)"};
    }
    base.setPath("/");
    return parseLink(linkTo(base, token));
}

} // namespace

Result<std::unique_ptr<Access>> Access::toWorkspace(const HostOptions& options)
{
    Result<std::unique_ptr<ServedEngine>> engine = ServedEngine::start(options);
    if (engine && !(*engine)->host())
        return std::unique_ptr<Access>(std::make_unique<SharedEngine>(options, *std::move(engine)));
    if (engine)
        return std::unique_ptr<Access>(std::make_unique<OwnEngine>(*std::move(engine), options));
    if (engine.error().code != ErrorCode::Conflict && !readAnnouncement(options.workspace))
        return engine.error();
    return std::unique_ptr<Access>(std::make_unique<SharedEngine>(options));
}

std::unique_ptr<Access> Access::toRunningEngine(const QString& workspace)
{
    const auto locate = [workspace]() -> Result<EngineAddress> {
        if (const std::optional<Announcement> announcement = readAnnouncement(workspace))
            return announcedAddress(*announcement, announcement->secret);
        return Error{ErrorCode::Disconnected,
                     QString("Nothing runs the workspace %1. Start belay-desktop or belay serve.").arg(workspace)};
    };
    return std::make_unique<LinkedEngine>(RemoteOptions{.locate = locate});
}

Result<std::unique_ptr<Access>> Access::toLink(const QString& link)
{
    std::vector<EngineAddress> all;
    for (const QString& one : splitLinks(link)) {
        const Result<EngineAddress> address = addressIn(one, all.empty() ? QString() : all.front().token);
        if (!address)
            return address.error();
        all.push_back(*address);
    }
    RemoteOptions options{.locate = [first = all.front()] { return Result<EngineAddress>(first); },
                          .alternatives = {all.begin() + 1, all.end()}};

    if (std::ranges::any_of(all, [](const EngineAddress& address) { return address.base.scheme() == "https"; })) {
        const Result<QList<QSslCertificate>> authorities = privateAuthorities();
        if (!authorities)
            return authorities.error();
        options.authorities = *authorities;
    }
    return std::unique_ptr<Access>(std::make_unique<LinkedEngine>(std::move(options)));
}

} // namespace belay
