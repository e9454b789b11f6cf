#pragma once

#include "app/platform/remote/wire.h"
#include "models/client/connection.h"

#include <map>

namespace belay::wire {

/// The requests of a remote connection that have no reply yet, and what becomes of each when the line is lost.
class Outbox : public QObject
{
    Q_OBJECT

public:
    void add(ClientRequest request, Callback<Json> done);
    /// Runs the request's callback, which may delete the outbox.
    void settle(Reply reply);

    /// The line is up: sends what waits.
    void open(std::function<void(const QByteArray&)> send);
    /// The server left in order without beginning what it has not answered, and another will follow at once.
    /// Everything waits for that one.
    void suspend();
    /// The line is down. Commands in flight wait to be sent again, but no others; reads get their second try.
    void interrupt(const Error& why);
    /// An attempt to restore the line is under way, and second tries wait for its result.
    void expectLine() { m_lineExpected = true; }
    /// Fails everything that waits.
    void abandon(const Error& why);
    /// The same, and every later request too.
    void close(const Error& why);

private:
    enum class Stage {
        Waiting,
        Sent,
        Resting,   ///< A read before its second try.
        Inquiring, ///< An approval whose fate is being looked up.
    };

    struct Entry
    {
        QByteArray message;
        Callback<Json> done;
        bool isCommand = false;
        ActionId approves;
        Stage stage = Stage::Waiting;
        bool triedBefore = false; ///< For a command, that it may have taken effect.
    };

    void flush();
    void retryRead(qint64 number, const Error& failure);
    void inquire(qint64 number);
    void fail(qint64 number, const Error& error);
    [[nodiscard]] std::vector<qint64> numbers() const;

    std::map<qint64, Entry> m_entries;
    qint64 m_lastNumber = 0;
    int m_inFlight = 0;
    std::function<void(const QByteArray&)> m_send;
    std::optional<Error> m_outage;
    bool m_lineExpected = false;
    bool m_closed = false;
};

} // namespace belay::wire
