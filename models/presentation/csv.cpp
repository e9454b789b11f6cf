#include "models/presentation/csv.h"

#include "models/base/cell.h"
#include "models/presentation/row_wording.h"

#include <QHash>
#include <QRegularExpression>

namespace belay {
namespace {

bool isPlainNumber(const QString& text)
{
    static const QRegularExpression digits(R"(\A-?\d+(\.\d+)?\z)");
    return text.contains(digits);
}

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

/// Without it, Excel reads UTF-8 as a local code page.
constexpr auto byteOrderMark = "\xEF\xBB\xBF";

QString csvField(const RowChange& change, const QString& column, Side side, ChangeSet set)
{
    if (side == Side::After && set == ChangeSet::Previewed && change.generated.contains(column))
        return csvCell(RowWording::cell(change, column, set).after.text);
    const Json& cell = cellAt(side == Side::Before ? change.before : change.after, column);
    const bool isDecimal = typeOf(change, column) == ValueType::Decimal && isPlainNumber(stringIn(cell));
    return isDecimal ? stringIn(cell) : csvValue(cell);
}

} // namespace

QString csvCell(QString text)
{
    const QStringView visible = QStringView(text).trimmed();
    const bool hasSign = !visible.isEmpty() && QStringView(u"=+-@＝＋－＠").contains(visible.front());
    // PostgreSQL's decimals arrive as text, and a negative one is no formula.
    if (text.startsWith('\t') || text.startsWith('\r') || (hasSign && !isPlainNumber(text)))
        text.prepend('\'');
    // Always quoted, since some locales also split a row at semicolons and tabs.
    return '"' + text.replace('"', "\"\"") + '"';
}

QByteArray csvOf(const WidgetData& data)
{
    QByteArray file = byteOrderMark + csvLine(data.columns);
    for (const Json& row : data.rows)
        file += csvLine(row);
    return file;
}

QByteArray csvOf(const RowChanges& changes, ChangeSet set)
{
    Json header = Json::array({"table", "op", "key", "label", "indirect", "unusual"});
    // Tables share the fields of columns that have one name, which keeps a cascade's file narrow.
    QHash<QString, qsizetype> places;
    QHash<QString, qsizetype> labelPlaces;
    const auto addPair = [&header](QHash<QString, qsizetype>& known, const QString& column, const QString& title) {
        if (known.contains(column))
            return;
        known[column] = std::ssize(header);
        header.push_back(title + " before");
        header.push_back(title + " after");
    };
    for (const RowChange& change : changes) {
        for (const QString& column : changedColumns(change)) {
            addPair(places, column, column);
            if (referenceIn(change, column))
                addPair(labelPlaces, column, column + " label");
        }
    }
    const auto text = [](const QString& words) { return words.isEmpty() ? words : csvCell(words); };
    QByteArray file = byteOrderMark + csvLine(header);
    for (const RowChange& change : changes) {
        QStringList fields{text(change.table),
                           nameOf(change.op),
                           text(RowWording::key(change, set)),
                           text(change.label),
                           change.indirect ? "yes" : "",
                           text(change.unusual.join(", "))};
        fields.resize(std::ssize(header));
        for (const QString& column : changedColumns(change)) {
            fields[places[column]] = csvField(change, column, Side::Before, set);
            fields[places[column] + 1] = csvField(change, column, Side::After, set);
            if (const RowReference* reference = referenceIn(change, column)) {
                fields[labelPlaces[column]] = text(reference->before);
                fields[labelPlaces[column] + 1] = text(reference->after);
            }
        }
        file += fields.join(',').toUtf8() + "\r\n";
    }
    return file;
}

} // namespace belay
