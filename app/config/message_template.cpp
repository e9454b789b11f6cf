#include "app/config/message_template.h"

#include <QRegularExpression>

namespace belay {

std::vector<Placeholder> placeholdersIn(const QString& text)
{
    std::vector<Placeholder> found;
    filledIn(text, [&found](const Placeholder& placeholder) { return found.emplace_back(placeholder).name; });
    return found;
}

QString filledIn(const QString& text, const std::function<QString(const Placeholder&)>& wording)
{
    static const QRegularExpression mark(R"(\{\{|\}\}|\{([^{}.]+)(?:\.([^{}]+))?\})");
    QString filled;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : mark.globalMatch(text)) {
        filled += QStringView(text).sliced(copied, match.capturedStart() - copied);
        filled += match.hasCaptured(1) ? wording({match.captured(1), match.captured(2)}) : match.captured().left(1);
        copied = match.capturedEnd();
    }
    return filled + text.mid(copied);
}

} // namespace belay
