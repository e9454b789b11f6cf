#pragma once

#include "app/config/slack_config.h"
#include "app/platform/net/network_pool.h"
#include "models/base/json.h"
#include "models/base/timestamp.h"

#include <QObject>

#include <functional>

namespace belay {

struct SlackReply
{
    Json body;
    QString error;          ///< Slack's own word for it, such as "not_in_channel". Empty on success.
    bool isPassing = false; ///< Slack was busy or could not be reached.
    Milliseconds retryAfter{0};
};

/// Calls Slack's Web API. A reply is dropped once its `context` is gone.
class SlackApi
{
public:
    using Replied = std::function<void(const SlackReply&)>;

    explicit SlackApi(SlackConfig config) : m_config(std::move(config)) { }

    [[nodiscard]] const SlackConfig& config() const { return m_config; }
    void setConfig(SlackConfig config) { m_config = std::move(config); }

    void callAsBot(const QString& method, const Json& arguments, QObject* context, const Replied& done);
    /// The reply's `url` is that of a new WebSocket.
    void openConnection(QObject* context, const Replied& done);

private:
    void call(const QString& method, const QString& token, const Json& arguments, QObject* context,
              const Replied& done);

    SlackConfig m_config;
    NetworkPool m_network;
};

/// The error with what to do about it. It holds no token.
QString explainSlackError(const QString& error);

} // namespace belay
