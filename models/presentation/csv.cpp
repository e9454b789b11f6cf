#include "models/presentation/csv.h"

#include "models/base/cell.h"

namespace belay {
namespace {

QString csvValue(const Json& cell)
{
    if (cell.is_null())
        return {};
    if (cell.is_number())
        return toText(cell);
    const Json& bytes = member(cell, cell.contains("blob") ? "blob" : "text_bytes");
    return csvCell(bytes.is_string() ? "x'" + stringIn(bytes) + '\'' : cellText(cell));
}

QByteArray csvLine(const Json& cells)
{
    QStringList fields;
    for (const Json& cell : cells)
        fields << csvValue(cell);
    return fields.join(',').toUtf8() + "\r\n";
}

} // namespace

QString csvCell(QString text)
{
    const QStringView visible = QStringView(text).trimmed();
    if (text.startsWith('\t') || text.startsWith('\r')
        || (!visible.isEmpty() && QStringView(u"=+-@＝＋－＠").contains(visible.front())))
        text.prepend('\'');
    // Always quoted, since some locales also split a row at semicolons and tabs.
    return '"' + text.replace('"', "\"\"") + '"';
}

QByteArray csvOf(const WidgetData& data)
{
    // Without the byte order mark, Excel reads UTF-8 as a local code page.
    QByteArray file = "\xEF\xBB\xBF" + csvLine(data.columns);
    for (const Json& row : data.rows)
        file += csvLine(row);
    return file;
}

} // namespace belay
