#include "app/access/access.h"

namespace belay {
namespace {

class OwnEngine : public Access
{
public:
    OwnEngine(std::unique_ptr<Host> host, const Actor& actor)
        : m_host(std::move(host)), m_connection(m_host->connect(actor))
    { }

    Connection& connection() override { return *m_connection; }
    [[nodiscard]] bool ownsEngine() const override { return true; }

private:
    std::unique_ptr<Host> m_host;
    std::unique_ptr<Connection> m_connection;
};

} // namespace

Result<std::unique_ptr<Access>> Access::toWorkspace(const HostOptions& options)
{
    Result<std::unique_ptr<Host>> host = Host::start(options);
    if (!host)
        return host.error();
    return std::unique_ptr<Access>(std::make_unique<OwnEngine>(*std::move(host), localActor(options.environment)));
}

Result<std::unique_ptr<Access>> Access::toLink(const QString& /*link*/)
{
    return Error{ErrorCode::Unavailable, "This build cannot attach to a server."};
}

} // namespace belay
