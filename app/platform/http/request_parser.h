#pragma once

#include "app/platform/http/message.h"

#include <memory>

namespace belay::http {

/// Parses one request as its bytes arrive. It hides Boost.Beast, which is slow to compile.
class RequestParser
{
public:
    RequestParser();
    ~RequestParser();

    /// Returns how many of the bytes it used; offer the rest again, with whatever follows them. It pauses after
    /// the head. A body past the limit is `LimitExceeded`.
    Result<qsizetype> feed(QByteArrayView bytes);

    [[nodiscard]] bool hasHead() const;
    [[nodiscard]] bool isDone() const;
    [[nodiscard]] Request head() const;
    [[nodiscard]] QByteArray body() const;

private:
    struct Beast;
    std::unique_ptr<Beast> m_beast;
};

} // namespace belay::http
