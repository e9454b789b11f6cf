#include "app/server/slack/slack_bridge.h"

#include "app/server/slack/slack_clicks.h"
#include "app/server/slack/slack_poster.h"

namespace belay {

struct SlackBridge::Parts
{
    Parts(Host& host, const SlackConfig& config, bool isLasting, Milliseconds firstRetry)
        : api(config), poster(host, api, firstRetry, isLasting), clicks(host, api)
    {
        if (config.buttons && isLasting)
            socket.emplace(api, firstRetry, std::bind_front(&SlackClicks::receive, &clicks));
    }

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
    m_parts.reset();
    if (!wanted)
        return;
    m_parts = std::make_unique<Parts>(m_host, *wanted, m_isLasting, m_firstRetry);
    connect(&m_parts->poster, &SlackPoster::becameIdle, this, &SlackBridge::becameIdle);
}

} // namespace belay
