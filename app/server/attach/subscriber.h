#pragma once

#include "app/server/auth/keyring.h"
#include "models/base/limits.h"

namespace belay {

/// A feed is held while its socket has more than this to send.
constexpr qsizetype feedWindowBytes = 256 * kibibyte;

/// A client on a WebSocket. It deletes itself when the socket closes.
class Subscriber : public QObject
{
    Q_OBJECT

public:
    explicit Subscriber(Caller caller) : m_caller(std::move(caller)) { }

    [[nodiscard]] const Caller& caller() const { return m_caller; }

    /// Tells the client why, and closes the socket.
    virtual void dismiss(const Error& why) = 0;

private:
    Caller m_caller;
};

} // namespace belay
