#include "app/config/message_template.h"

#include "models/base/replacing.h"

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
    return withMatchesReplaced(text, mark, [&wording](const QRegularExpressionMatch& match) {
        return match.hasCaptured(1) ? wording({match.captured(1), match.captured(2)}) : match.captured().left(1);
    });
}

} // namespace belay
