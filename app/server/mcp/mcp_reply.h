#pragma once

#include "app/platform/http/exchange.h"

#include <QTimer>

namespace belay {

/// The reply to one request on `/mcp`: plain JSON if it comes at once, and otherwise a stream of events. It is a child
/// of its exchange.
class McpReply : public QObject
{
    Q_OBJECT

public:
    /// `sessionId` may be empty.
    McpReply(http::Exchange& exchange, bool modern, QByteArray sessionId);

    void open();
    void notify(const Json& message);
    /// Null ends it without a message.
    void finish(const Json& message);

private:
    [[nodiscard]] http::Response withSession(http::Response response) const;

    http::Exchange& m_exchange;
    bool m_modern;
    QByteArray m_sessionId;
    QTimer m_silence;
    bool m_streaming = false;
};

} // namespace belay
