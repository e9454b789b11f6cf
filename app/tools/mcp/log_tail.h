#pragma once

#include "models/base/limits.h"

#include <QStringList>

namespace belay::mcp::client {

/// The end of what a server logged, in bounded memory and without its secrets.
class LogTail
{
public:
    static constexpr qsizetype keptBytes = 16 * kibibyte;

    explicit LogTail(const QStringList& secrets);

    void append(QByteArrayView bytes);
    /// Without colour codes.
    [[nodiscard]] QString text() const;
    [[nodiscard]] QString blanked(const QString& text) const;

private:
    [[nodiscard]] QByteArray blankedFrom(const QByteArray& bytes, qsizetype start, bool mayContinue) const;

    QByteArrayList m_secrets;
    qsizetype m_longestSecret = 0;
    QByteArray m_bytes; ///< Reaches back far enough to recognise a secret that the cut falls in.
};

} // namespace belay::mcp::client
