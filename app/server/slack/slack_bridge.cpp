#include "app/server/slack/slack_bridge.h"

#include "app/server/slack/slack_clicks.h"
#include "app/server/slack/slack_poster.h"

namespace belay {

struct SlackBridge::Parts
{
    Parts(Host& host, const SlackConfig& config, bool isLasting, Milliseconds firstRetry)
        : api(config), poster(host, api, firstRetry, isLasting), clicks(host, api)
    { }

    SlackApi api;
    SlackPoster poster;
    SlackClicks clicks;
    std::optional<SlackSocket> socket;
};

SlackBridge::SlackBridge(Host& host, bool isLasting, Milliseconds firstRetry)
    : m_host(host),
      m_isLasting(isLasting),
      m_firstRetry(firstRetry),
      m_connection(host.connect({"slack", Role::Viewer}))
{
    connect(m_connection.get(), &Connection::updated, this, [this](const Update& update) {
        if (update.toolsChanged)
            reconfigure();
    });
    reconfigure();
}

SlackBridge::~SlackBridge() = default;

bool SlackBridge::isIdle() const
{
    return !m_parts || m_parts->poster.isIdle();
}

void SlackBridge::reconfigure()
{
    const std::optional<SlackConfig> wanted = m_host.config()->slack;
    if (m_parts ? wanted == m_parts->api.config() : !wanted)
        return;
    if (!wanted)
        return m_parts.reset();
    // The poster stays, since a new one would not know of a message that is on its way, and would post it again.
    if (m_parts) {
        m_parts->api.setConfig(*wanted);
        m_parts->poster.lookAgain();
    } else {
        m_parts = std::make_unique<Parts>(m_host, *wanted, m_isLasting, m_firstRetry);
        connect(&m_parts->poster, &SlackPoster::becameIdle, this, &SlackBridge::becameIdle);
    }
    m_parts->socket.reset();
    if (wanted->buttons && m_isLasting)
        m_parts->socket.emplace(m_parts->api, m_firstRetry, std::bind_front(&SlackClicks::receive, &m_parts->clicks));
}

} // namespace belay
