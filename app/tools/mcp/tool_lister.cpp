#include "app/tools/mcp/tool_lister.h"

#include "models/base/text.h"

namespace belay::mcp::client {
namespace {

/// Servers announce each new tool on its own.
constexpr Milliseconds pauseAfterChange{50};
constexpr int backOffsAfterFailure = 10;

} // namespace

ToolLister::ToolLister(Peer& peer, const ServerSpec& spec) : QObject(&peer), m_peer(peer), m_spec(spec)
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &ToolLister::read);
}

void ToolLister::start(const Json& capabilities)
{
    connect(&m_peer.transport(), &Transport::interrupted, this, &ToolLister::readSoon);
    connect(&m_peer, &Peer::notified, this, [this](const QString& method) {
        // A change before the subscription took hold was not announced.
        if (method == "notifications/tools/list_changed" || method == "notifications/subscriptions/acknowledged")
            readSoon();
    });
    if (m_peer.isModern() && member(member(capabilities, "tools"), "listChanged") == Json(true))
        subscribe();
    read();
}

void ToolLister::subscribe()
{
    if (m_peer.hasEnded())
        return;
    m_peer.request("subscriptions/listen", {{"notifications", {{"toolsListChanged", true}}}}, {}, this,
                   [this](const Peer::Answer& answer) {
                       if (!errorIn(answer))
                           QTimer::singleShot(m_spec.firstBackOff, this, &ToolLister::subscribe);
                   });
}

void ToolLister::readSoon()
{
    emit outdated();
    if (m_reading)
        m_changedMeanwhile = true;
    else if (!m_pause.isActive() || m_pause.intervalAsDuration() > pauseAfterChange)
        m_pause.start(pauseAfterChange);
}

void ToolLister::read()
{
    if (m_peer.hasEnded())
        return;
    m_reading = Reading{};
    requestPage(Json::object());
}

void ToolLister::requestPage(Json params)
{
    m_peer.request(
        "tools/list", std::move(params), {.timeout = m_spec.startTimeout}, this, [this](const Peer::Answer& answer) {
            // A server may have only prompts or resources.
            if (const RpcError* error = errorIn(answer); error && error->code == code::methodNotFound)
                return finish(Done{});
            const Result<Json> page = resultOf(answer);
            const Result<> added = page ? addPage(*page) : page.error();
            if (!added || !member(*page, "nextCursor").is_string())
                return finish(added);
            const QString cursor = stringIn(member(*page, "nextCursor"));
            if (!m_reading->cursors.insert(cursor).second || std::ssize(m_reading->cursors) > maxTools)
                return finish(Error{ErrorCode::LimitExceeded, "The server's list of tools has no last page."});
            requestPage({{"cursor", cursor}});
        });
}

Result<> ToolLister::addPage(const Json& page)
{
    const Json& entries = member(page, "tools");
    if (!entries.is_array())
        return Error{ErrorCode::Unavailable, "The server's answer to tools/list holds no list of tools."};
    m_reading->entries += std::ssize(entries);
    m_reading->bytes += toBytes(page).size();
    if (m_reading->entries > maxTools || m_reading->bytes > maxResultBytes) {
        return Error{ErrorCode::LimitExceeded,
                     QString("The server's list is past the limit of %1 or %2.")
                         .arg(counted(maxTools, "tool"), counted(maxResultBytes, "byte"))};
    }
    for (const Json& entry : entries) {
        Result<Tool> tool = readTool(entry, m_peer.isModern() && m_spec.isRemote());
        if (tool && !m_reading->names.insert(tool->name).second)
            tool = Error{ErrorCode::Invalid, "An earlier tool has that name."};
        if (tool)
            m_reading->tools.push_back(*std::move(tool));
        else
            emit noted(QString("The tool \"%1\" is left out. %2")
                           .arg(shortened(stringIn(member(entry, "name")), 128), tool.error().message));
    }
    return Done{};
}

void ToolLister::finish(const Result<>& outcome)
{
    const std::vector<Tool> tools = std::move(m_reading->tools);
    m_reading.reset();
    if (m_peer.hasEnded())
        return;
    if (outcome) {
        emit listed(tools);
    } else {
        m_pause.start(backOffsAfterFailure * m_spec.firstBackOff);
        emit failed(outcome.error());
    }
    if (std::exchange(m_changedMeanwhile, false))
        readSoon();
}

} // namespace belay::mcp::client
