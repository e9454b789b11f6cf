#include "app/platform/net/response_parser.h"

#include "models/base/limits.h"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/basic_dynamic_body.hpp>
#include <boost/beast/http/parser.hpp>

#include <limits>

namespace belay {
namespace {

namespace beast = boost::beast;

/// For a response's head, and for each chunk's.
constexpr qsizetype maxHeadBytes = 60 * kibibyte;

QByteArray bytesIn(beast::string_view text)
{
    return {text.data(), static_cast<qsizetype>(text.size())};
}

} // namespace

struct ResponseParser::Beast : beast::http::response_parser<beast::http::basic_dynamic_body<beast::flat_buffer>>
{
    Beast()
    {
        header_limit(maxHeadBytes);
        // Whoever takes the body knows how much is too much.
        body_limit(std::numeric_limits<std::uint64_t>::max());
    }
};

ResponseParser::ResponseParser() : m_beast(std::make_unique<Beast>()) { }
ResponseParser::~ResponseParser() = default;

Result<> ResponseParser::feed(const QByteArray& bytes)
{
    m_unparsed += bytes;
    qsizetype parsed = 0;
    while (parsed < m_unparsed.size() && !isDone()) {
        const bool isInHead = !m_beast->is_header_done();
        beast::error_code failure;
        // Beast throws for a field of 64 KiB, which it cannot meet in a smaller piece.
        const QByteArrayView piece = QByteArrayView(m_unparsed).sliced(parsed);
        const auto offered = static_cast<std::size_t>(std::min(piece.size(), maxHeadBytes));
        const auto used = static_cast<qsizetype>(m_beast->put(boost::asio::buffer(piece.data(), offered), failure));
        parsed += used;
        m_headBytes += isInHead ? used : 0;
        const bool needsMore = failure == beast::http::error::need_more || failure == beast::http::error::header_limit;
        if (failure && !needsMore)
            return Error{ErrorCode::Invalid, "its answer is not HTTP: " + QString::fromStdString(failure.message())};
        if (m_headBytes > maxHeadBytes || (used == 0 && piece.size() >= maxHeadBytes))
            return Error{ErrorCode::LimitExceeded, "its headers are larger than the limit of 60 KiB"};
        if (used == 0)
            break;
        if (isDone() && status() < 200)
            m_beast = std::make_unique<Beast>();
    }
    m_unparsed = m_unparsed.sliced(parsed);
    return Done{};
}

int ResponseParser::status() const
{
    return m_beast->is_header_done() ? static_cast<int>(m_beast->get().result_int()) : 0;
}

HttpHeaders ResponseParser::headers() const
{
    HttpHeaders headers;
    for (const auto& field : m_beast->get())
        headers[bytesIn(field.name_string()).toLower()] = bytesIn(field.value());
    return headers;
}

QByteArray ResponseParser::takeBody()
{
    beast::flat_buffer& body = m_beast->get().body();
    QByteArray bytes(static_cast<const char*>(body.data().data()), static_cast<qsizetype>(body.size()));
    body.clear();
    return bytes;
}

bool ResponseParser::isDone() const
{
    return m_beast->is_done();
}

bool ResponseParser::leavesConnectionUsable() const
{
    return isDone() && m_beast->keep_alive() && m_unparsed.isEmpty();
}

} // namespace belay
