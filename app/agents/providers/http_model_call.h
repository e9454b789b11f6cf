#pragma once

#include "app/agents/providers/attempt.h"
#include "app/agents/providers/concessions.h"
#include "app/agents/providers/endpoint.h"
#include "app/platform/net/streamed_post.h"

#include <QTimer>

namespace belay {

/// Carries attempts to a provider until one brings a reply, or another would not help.
class HttpModelCall : public ModelCall
{
    Q_OBJECT

public:
    HttpModelCall(SocketPool& sockets, ProviderConfig provider, Endpoint endpoint, ModelRequest request,
                  QObject* parent);

private:
    /// The slot, but an exception in it fails the call.
    std::function<void()> failingSafely(void (HttpModelCall::*slot)());
    void send();
    void receive();
    void endAttempt();
    Attempt::Outcome outcome();
    void hangUp();
    void succeed(ModelReply reply);
    void recover(const Failure& failure);
    void retryAfter(Milliseconds delay, const QString& notice);

    SocketPool& m_sockets;
    ProviderConfig m_provider;
    Endpoint m_endpoint;
    ModelRequest m_request;
    Concessions m_concessions;
    int m_retries = 0;
    int m_concessionsMade = 0;

    std::optional<Attempt> m_attempt;
    bool m_lostMessages = false;
    qint64 m_sentTokens = 0;
    std::unique_ptr<StreamedPost> m_post;
    QByteArray m_errorBody;
    QTimer m_silence{this};
};

} // namespace belay
