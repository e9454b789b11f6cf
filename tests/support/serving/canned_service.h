#pragma once

#include "app/platform/http/listener.h"
#include "tests/support/testing.h"

namespace belay::test {

/// Gives every request the same answer, on loopback, and keeps what it was asked.
class CannedService
{
public:
    struct Seen
    {
        QByteArray target;
        QByteArray authorization;
        QByteArray body;
    };

    explicit CannedService(const Json& body = Json::object()) : answer(http::jsonResponse(200, body))
    {
        if (!m_listener.listen(QHostAddress::LocalHost))
            abortTest(m_listener.errorString());
    }

    [[nodiscard]] QString url(const QString& path) const
    {
        return "http://127.0.0.1:" + QString::number(m_listener.serverPort()) + path;
    }

    http::Response answer;
    std::vector<Seen> seen;

private:
    void take(http::Exchange& exchange)
    {
        exchange.readBody([this, &exchange](const QByteArray& body) {
            seen.push_back({exchange.request().target, exchange.request().header("authorization"), body});
            exchange.respond(answer);
        });
    }

    http::Listener m_listener{[this](http::Exchange& exchange) { take(exchange); }, {}};
};

} // namespace belay::test
