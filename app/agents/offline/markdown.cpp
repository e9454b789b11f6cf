#include "app/agents/offline/markdown.h"

#include "models/base/cell.h"
#include "models/base/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::offline {
namespace {

QString tableLine(const Json& cells)
{
    constexpr qsizetype longestCell = 200;
    QString line = "|";
    for (const Json& cell : cells)
        line += ' ' + escaped(shortened(valueText(cell), longestCell)) + " |";
    return line;
}

} // namespace

QString escaped(const QString& text)
{
    static const QRegularExpression lineBreak(R"(\r\n|[\r\n\t])");
    // An underscore inside a word means nothing, and names are full of them. The last three would start a link.
    static const QRegularExpression markup(
        R"(([\\`*\[\]<>|~&$]|(?<![[:alnum:]])_|_(?![[:alnum:]])|@|:(?=//)|(?<=www)\.))",
        QRegularExpression::CaseInsensitiveOption);
    return revealInvisible(QString(text).replace(lineBreak, " ")).replace(markup, R"(\\1)");
}

QString valueText(const Json& cell)
{
    if (const Json& start = member(cell, "text_start"); start.is_string())
        return stringIn(start) + "…";
    const Json& size = member(cell, "bytes");
    return size.is_number_integer() ? '(' + counted(size.get<qint64>(), "byte") + ')' : cellText(cell);
}

QString markdownTable(const Json& columns, const Json& rows)
{
    QString rule = "|";
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const auto isNumber = [column](const Json& row) {
            return column < row.size() && (row[column].is_number() || row[column].is_null());
        };
        rule += std::all_of(rows.begin(), rows.end(), isNumber) ? "---:|" : "---|";
    }
    QStringList lines{tableLine(columns), rule};
    for (const Json& row : rows)
        lines << tableLine(row);
    return lines.join('\n');
}

QString resultTable(const Json& result)
{
    const Json& rows = member(result, "rows");
    if (rows.empty())
        return "No rows.";
    QString table = markdownTable(member(result, "columns"), rows);
    if (member(result, "cut") == true)
        return table + QString("\n\nThese are only the first %1.").arg(counted(std::ssize(rows), "row"));
    return table;
}

QString listed(QStringList items, const QString& conjunction)
{
    constexpr qsizetype mostItems = 30;
    if (items.size() > mostItems)
        items = items.mid(0, mostItems) << QString("%1 more").arg(items.size() - mostItems);
    if (items.size() < 2)
        return items.join(QString());
    const QString last = items.takeLast();
    return items.join(", ") + ' ' + conjunction + ' ' + last;
}

QStringList stringsIn(const Json& list, const char* key)
{
    QStringList strings;
    for (const Json& item : list)
        strings << stringIn(member(item, key));
    return strings;
}

} // namespace belay::offline
