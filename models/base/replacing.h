#pragma once

#include <QRegularExpression>

#include <functional>

namespace belay {

/// `text` with what `replacement` gives in the place of each match. That is not searched again.
inline QString withMatchesReplaced(const QString& text, const QRegularExpression& pattern,
                                   const std::function<QString(const QRegularExpressionMatch&)>& replacement)
{
    QString result;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
        result += QStringView(text).sliced(copied, match.capturedStart() - copied);
        result += replacement(match);
        copied = match.capturedEnd();
    }
    return result + text.mid(copied);
}

} // namespace belay
