#pragma once

#include "models/base/result.h"

#include <QByteArray>

#include <map>
#include <memory>

namespace belay {

/// By their names in lower case.
using HttpHeaders = std::map<QByteArray, QByteArray>;

/// Reads one HTTP/1.1 response, however its bytes are split. Interim responses are skipped.
class ResponseParser
{
public:
    ResponseParser();
    ~ResponseParser();
    Q_DISABLE_COPY_MOVE(ResponseParser)

    /// After an error the connection must be dropped.
    Result<> feed(const QByteArray& bytes);

    /// Zero until the head is whole.
    [[nodiscard]] int status() const;
    [[nodiscard]] HttpHeaders headers() const;
    /// What has come of the body since the last call.
    QByteArray takeBody();
    /// Never for a response that only the end of its connection ends.
    [[nodiscard]] bool isDone() const;
    [[nodiscard]] bool leavesConnectionUsable() const;

private:
    struct Beast;

    std::unique_ptr<Beast> m_beast;
    QByteArray m_unparsed;
    qsizetype m_headBytes = 0;
};

} // namespace belay
