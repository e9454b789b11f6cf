#include "app/tools/mcp/handshake.h"

#include "app/platform/json_rpc/revisions.h"

namespace belay::mcp::client {
namespace {

bool listsModern(const Json& revisions)
{
    return revisions.is_array()
        && std::ranges::any_of(revisions, [](const Json& each) { return each == modernRevision; });
}

Error noCommonRevision(const Json& theirs)
{
    return {ErrorCode::Incompatible,
            QString("The server speaks MCP revision %1, and Belay speaks %2, %3.")
                .arg(toText(theirs), modernRevision, handshakeRevisions().join(", "))};
}

} // namespace

void Handshake::discover(const ServerSpec& spec)
{
    m_stage = Stage::Probing;
    m_peer.useRevision(modernRevision);
    probe(true);
    // Some programs ignore what they do not know. HTTP always answers.
    if (!spec.isRemote()) {
        QTimer::singleShot(spec.probeTimeout, this, [this] {
            if (isProbing())
                initialize();
        });
    }
}

void Handshake::probe(bool mayRepeat)
{
    m_peer.request("server/discover", Json::object(), {}, this,
                   [this, mayRepeat](const Peer::Answer& answer) { probed(answer, mayRepeat); });
}

void Handshake::probed(const Peer::Answer& answer, bool mayRepeat)
{
    const Result<Json> result = resultOf(answer);
    if (result && listsModern(member(*result, "supportedVersions")))
        m_modernCapabilities = member(*result, "capabilities");
    if (!isProbing() || m_peer.hasEnded())
        return;
    if (m_modernCapabilities)
        return succeed(*m_modernCapabilities);

    const RpcError* error = errorIn(answer);
    if (mayRepeat && error && error->code == code::unsupportedRevision && listsModern(member(error->data, "supported")))
        return probe(false);
    initialize();
}

void Handshake::initialize()
{
    if (m_peer.hasEnded())
        return;
    m_stage = Stage::Initializing;
    m_peer.useRevision({});
    m_peer.request("initialize",
                   {{"protocolVersion", handshakeRevisions().first()},
                    {"capabilities", Json::object()},
                    {"clientInfo", belayIdentity()}},
                   {}, this, [this](const Peer::Answer& answer) { initialized(answer); });
}

void Handshake::initialized(const Peer::Answer& answer)
{
    const RpcError* error = errorIn(answer);
    if (error && m_modernCapabilities) {
        m_peer.useRevision(modernRevision);
        return succeed(*m_modernCapabilities);
    }
    if (error && error->code == code::unsupportedRevision)
        return m_peer.end(noCommonRevision(member(error->data, "supported")));
    const Result<Json> result = resultOf(answer);
    if (!result)
        return m_peer.end(result.error());

    const Json& revision = member(*result, "protocolVersion");
    if (!handshakeRevisions().contains(stringIn(revision)))
        return m_peer.end(noCommonRevision(revision));
    m_peer.useRevision(stringIn(revision));
    m_peer.transport().confirmHandshake(
        [this, capabilities = member(*result, "capabilities")] { succeed(capabilities); });
}

void Handshake::succeed(const Json& capabilities)
{
    m_stage = Stage::Over;
    if (!m_peer.hasEnded())
        emit succeeded(capabilities);
}

} // namespace belay::mcp::client
