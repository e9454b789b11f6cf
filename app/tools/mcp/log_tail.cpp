#include "app/tools/mcp/log_tail.h"

#include <QBitArray>
#include <QRegularExpression>

namespace belay::mcp::client {
namespace {

/// Blanking values such as "1" or "true" would make a log unreadable.
constexpr qsizetype shortestSecret = 6;

} // namespace

LogTail::LogTail(const QStringList& secrets)
{
    for (const QString& secret : secrets) {
        if (secret.size() < shortestSecret)
            continue;
        m_secrets << secret.toUtf8();
        m_longestSecret = std::max(m_longestSecret, m_secrets.last().size());
    }
}

void LogTail::append(QByteArrayView bytes)
{
    const qsizetype needed = keptBytes + m_longestSecret;
    m_bytes.append(bytes);
    if (m_bytes.size() > 2 * needed)
        m_bytes = m_bytes.last(needed);
}

QString LogTail::text() const
{
    static const QRegularExpression colour(R"(\x1B\[[0-9;]*m|\r(?=\n))");
    return QString::fromUtf8(blankedFrom(m_bytes, std::max<qsizetype>(0, m_bytes.size() - keptBytes), true))
        .remove(colour);
}

QString LogTail::blanked(const QString& text) const
{
    return QString::fromUtf8(blankedFrom(text.toUtf8(), 0, false));
}

QByteArray LogTail::blankedFrom(const QByteArray& bytes, qsizetype start, bool mayContinue) const
{
    QBitArray hidden(bytes.size());
    for (const QByteArray& secret : m_secrets) {
        for (qsizetype at = bytes.indexOf(secret); at >= 0; at = bytes.indexOf(secret, at + secret.size()))
            hidden.fill(true, at, at + secret.size());
        for (qsizetype part = shortestSecret; mayContinue && part < secret.size(); ++part) {
            if (bytes.endsWith(QByteArrayView(secret).first(part)))
                hidden.fill(true, bytes.size() - part, bytes.size());
        }
    }
    QByteArray shown;
    for (qsizetype at = start; at < bytes.size(); ++at) {
        if (!hidden.testBit(at))
            shown += bytes[at];
        else if (at == start || !hidden.testBit(at - 1))
            shown += "[hidden]";
    }
    return shown;
}

} // namespace belay::mcp::client
