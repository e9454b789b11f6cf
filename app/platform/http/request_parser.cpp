#include "app/platform/http/request_parser.h"

#include "models/base/limits.h"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace belay::http {
namespace {

namespace beast = boost::beast::http;

QByteArray copied(boost::beast::string_view text)
{
    return {text.data(), static_cast<qsizetype>(text.size())};
}

Error malformed(const QString& detail)
{
    return {ErrorCode::Invalid, QString("This is not a valid HTTP request: %1.").arg(detail)};
}

} // namespace

struct RequestParser::Beast : beast::request_parser<beast::string_body>
{
};

RequestParser::RequestParser() : m_beast(std::make_unique<Beast>())
{
    m_beast->header_limit(maxHeaderBytes);
    m_beast->body_limit(maxInputBytes);
}

RequestParser::~RequestParser() = default;

Result<qsizetype> RequestParser::feed(QByteArrayView bytes)
{
    boost::beast::error_code failure;
    std::size_t used = 0;
    try {
        used = m_beast->put(boost::asio::const_buffer(bytes.data(), bytes.size()), failure);
    } catch (const std::length_error&) {
        return malformed("a field is too long");
    }
    if (failure == beast::error::body_limit)
        return Error{ErrorCode::LimitExceeded, "The request's body is larger than the limit of 4 MiB."};
    // The caller applies the limit on the head, which Beast only applies to each piece of it.
    if (failure && failure != beast::error::need_more && failure != beast::error::header_limit)
        return malformed(QString::fromStdString(failure.message()));
    // Beast would take such a body for the next request.
    if (hasHead() && !m_beast->chunked() && m_beast->get().count(beast::field::transfer_encoding) > 0)
        return malformed("Transfer-Encoding must be chunked");
    return static_cast<qsizetype>(used);
}

bool RequestParser::hasHead() const
{
    return m_beast->is_header_done();
}

bool RequestParser::isDone() const
{
    return m_beast->is_done();
}

Request RequestParser::head() const
{
    const auto& message = m_beast->get();
    Request request{copied(message.method_string()), copied(message.target())};
    for (const auto& field : message) {
        const auto [entry, isNew] = request.headers.try_emplace(copied(field.name_string()).toLower());
        entry->second += (isNew ? "" : ", ") + copied(field.value());
    }
    request.keepAlive = m_beast->keep_alive();
    request.wantsWebSocket =
        request.method == "GET" && isDone() && m_beast->upgrade() && request.header("upgrade").toLower() == "websocket";
    return request;
}

QByteArray RequestParser::body() const
{
    return QByteArray::fromStdString(m_beast->get().body());
}

QByteArray reasonPhrase(int status)
{
    return copied(beast::obsolete_reason(beast::int_to_status(status)));
}

} // namespace belay::http
