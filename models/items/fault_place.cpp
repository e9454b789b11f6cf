#include "models/items/fault_place.h"

#include <QRegularExpression>

namespace belay {
namespace {

/// Past the closing quote of the string that opens at `start`.
qsizetype endOfString(const QString& text, qsizetype start)
{
    qsizetype at = start + 1;
    while (at < text.size() && text[at] != '"')
        at += text[at] == '\\' ? 2 : 1;
    return std::min(at + 1, text.size());
}

/// Where the member with that key, or the item with that index, starts in the next object or list from `start`.
std::optional<qsizetype> childPlace(const QString& text, qsizetype start, const QString& name)
{
    int depth = 0;
    int index = 0;
    bool inList = false;
    bool startsChild = false;
    for (qsizetype at = start; at < text.size(); ++at) {
        const QChar sign = text[at];
        if (sign.isSpace())
            continue;
        const qsizetype end = sign == '"' ? endOfString(text, at) : at + 1;
        if (std::exchange(startsChild, false)
            && (inList ? QString::number(index++) == name : QStringView(text).sliced(at, end - at) == '"' + name + '"'))
            return at;
        if (sign == '{' || sign == '[') {
            startsChild = ++depth == 1;
            inList = startsChild ? sign == '[' : inList;
        } else if (sign == ',' && depth == 1) {
            startsChild = true;
        } else if ((sign == '}' || sign == ']' ? --depth <= 0 : sign == ',' && depth == 0)) {
            break;
        }
        at = end - 1;
    }
    return std::nullopt;
}

/// The parser counts a line's bytes, up to the last one that it read.
qsizetype parserPlace(const QString& text, int line, int column)
{
    qsizetype start = 0;
    for (int passed = 1; passed < line && text.indexOf('\n', start) >= 0; ++passed)
        start = text.indexOf('\n', start) + 1;
    const qsizetype read = QString::fromUtf8(text.mid(start, column).toUtf8().left(column)).size();
    return std::min(start + std::max<qsizetype>(read - 1, 0), text.size());
}

} // namespace

std::optional<qsizetype> placeOfFault(const QString& text, const QString& message)
{
    static const QRegularExpression bySyntax(R"(\ANot valid JSON: parse error at line (\d+), column (\d+))");
    static const QRegularExpression byPath(R"(\A([\w.\[\]]+): )");
    static const QRegularExpression separator(R"([.\[\]])");
    if (const QRegularExpressionMatch place = bySyntax.match(message); place.hasMatch())
        return parserPlace(text, place.captured(1).toInt(), place.captured(2).toInt());
    const QRegularExpressionMatch path = byPath.match(message);
    if (!path.hasMatch())
        return std::nullopt;
    qsizetype place = 0;
    for (const QString& name : path.captured(1).split(separator, Qt::SkipEmptyParts)) {
        const std::optional<qsizetype> child = childPlace(text, place, name);
        if (!child)
            break;
        place = *child;
    }
    return place;
}

} // namespace belay
