#include "models/presentation/row_wording.h"

#include "models/base/cell.h"
#include "models/base/text.h"
#include "models/presentation/cell_wording.h"
#include "models/presentation/geometry.h"
#include "models/presentation/json_difference.h"
#include "models/presentation/outlook.h"

#include <QDateTime>
#include <QRegularExpression>

#include <algorithm>

namespace belay {
namespace {

/// Two texts of this length can be compared by eye.
constexpr qsizetype glanceLength = 48;

/// To the second, and in the zone in which it is written.
std::optional<QString> readableTime(const QString& text)
{
    static const QRegularExpression form(
        R"(\A(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)?(?:(Z|[-+]00(?::?00)?)|([-+]\d\d(?::?\d\d)?))?\z)");
    const QRegularExpressionMatch parts = form.match(text);
    if (!parts.hasMatch())
        return std::nullopt;
    const bool hasZone = parts.lastCapturedIndex() > 2;
    return parts.captured(1) + ' ' + parts.captured(2) + (hasZone ? " UTC" + parts.captured(4) : QString());
}

/// For seconds or milliseconds since 1970, between the years 2001 and 2096.
QString timeOfEpoch(const Json& cell)
{
    const qint64 number = cell.is_number_integer() ? cell.get<qint64>() : 0;
    const qint64 seconds = number >= 1'000'000'000'000 ? number / 1000 : number;
    if (seconds < 1'000'000'000 || seconds > 4'000'000'000)
        return {};
    return QDateTime::fromSecsSinceEpoch(seconds).toUTC().toString("yyyy-MM-dd HH:mm:ss") + " UTC";
}

/// Geometry is compared and shown as its text.
Json legible(const Json& cell, ValueType type)
{
    const std::optional<QString> text = type == ValueType::Geometry ? wellKnownText(cell) : std::nullopt;
    return text ? Json(*text) : cell;
}

bool exceedsALine(const Json& cell)
{
    return CellWording::whole(cell).size() > CellWording::longestBrief;
}

/// What lies between `start` and the last `end` characters, with a few words on either side.
QString excerptOf(const QString& text, qsizetype start, qsizetype end)
{
    constexpr qsizetype context = 16;
    constexpr qsizetype half = CellWording::longestBrief / 2;
    const qsizetype from = startOf(text, std::max<qsizetype>(start - context, 0)).size();
    const qsizetype to = startOf(text, text.size() - end + context).size();
    QString part = text.mid(from, to - from);
    if (part.size() > 2 * half)
        part = startOf(part, half) + u'…' + part.mid(startOf(part, part.size() - half).size());
    return CellWording::spelled((from > 0 ? "…" : "") + part + (to < text.size() ? "…" : ""));
}

ShownCell comparedAsText(const QString& before, const QString& after)
{
    const qsizetype start = CellWording::commonStart(before, after);
    const qsizetype shorter = std::min(before.size(), after.size());
    qsizetype end = 0;
    while (start + end < shorter && before[before.size() - 1 - end] == after[after.size() - 1 - end])
        ++end;
    ShownCell shown{{ShownValue::Kind::Text, excerptOf(before, start, end)},
                    {ShownValue::Kind::Text, excerptOf(after, start, end)}};
    shown.isAbridged = shown.before.text.contains(u'…') || shown.after.text.contains(u'…');
    return shown;
}

/// As `whole`, but with nothing spelled out. None unless it is text.
std::optional<QString> wholeTextOf(const RowChange& change, const QString& column, Side side)
{
    const Json cell =
        legible(cellAt(side == Side::Before ? change.before : change.after, column), typeOf(change, column));
    if (!cell.is_string())
        return std::nullopt;
    const std::optional<Json> document = documentIn(cell);
    // Two spellings of one document would look the same.
    const Json& other = cellAt(side == Side::Before ? change.after : change.before, column);
    const std::optional<Json> otherDocument = other == cell ? std::nullopt : documentIn(other);
    return document && !(otherDocument && *otherDocument == *document) ? toText(*document, 2) : stringIn(cell);
}

} // namespace

QString ShownValue::joined() const
{
    return label.isEmpty() ? text : QString("%1 (%2)").arg(text, label);
}

QString ShownCell::joined() const
{
    if (before.kind == ShownValue::Kind::Absent || after.kind == ShownValue::Kind::Absent)
        return before.joined() + after.joined();
    return before.joined() + " → " + after.joined();
}

QString RowWording::key(const RowChange& change, ChangeSet set)
{
    const auto isInKey = [&change](const QString& column) { return change.key.contains(column.toStdString()); };
    const bool isExample = set == ChangeSet::Previewed && std::ranges::any_of(change.generated, isInKey);
    if (change.op == RowOperation::Insert && (isExample || change.key.empty()))
        return tr("new row");
    if (change.key.size() == 1)
        return revealInvisible(shortened(keyText(change.key), CellWording::longestBrief));
    QStringList parts;
    for (const QString& column : change.columns) {
        if (isInKey(column))
            parts << column + '=' + shortened(cellText(cellAt(change.key, column)), CellWording::longestBrief);
    }
    return parts.isEmpty() ? tr("a row") : revealInvisible(parts.join(", "));
}

QString RowWording::name(const RowChange& change, ChangeSet set)
{
    return key(change, set) + (change.label.isEmpty() ? QString() : ' ' + revealInvisible(change.label));
}

ShownValue RowWording::value(const Json& cell, ValueType type)
{
    using enum ShownValue::Kind;
    if (cell.is_null())
        return {Null, cellText(cell)};
    if (cell.is_number())
        return {Number, cellText(cell), type == ValueType::Time ? timeOfEpoch(cell) : QString()};
    if (cell.is_string() && type == ValueType::Decimal)
        return {Number, revealInvisible(shortened(stringIn(cell), CellWording::longestBrief))};
    if (const std::optional<QString> time = type == ValueType::Time ? readableTime(stringIn(cell)) : std::nullopt)
        return {Text, *time};
    const QString text = CellWording::brief(legible(cell, type));
    const bool passesForNumber = cell.is_string() && type == ValueType::Number && !text.startsWith('"');
    return {Text, passesForNumber ? '"' + text + '"' : text};
}

std::optional<ShownCell> RowWording::comparedAsJson(const Json& before, const Json& after)
{
    const std::optional<Json> old = documentIn(before);
    const std::optional<Json> fresh = old ? documentIn(after) : std::nullopt;
    const std::vector<LeafChange> leaves = fresh ? leafChanges(*old, *fresh) : std::vector<LeafChange>();
    if (leaves.empty() || leaves.front().path.isEmpty())
        return std::nullopt;
    constexpr std::size_t mostLeaves = 4;
    std::array<QStringList, 2> sides;
    for (std::size_t index = 0; index < std::min(leaves.size(), mostLeaves); ++index) {
        const LeafChange& leaf = leaves[index];
        const ShownCell texts = comparedAsText(leaf.before ? toText(*leaf.before) : tr("absent"),
                                               leaf.after ? toText(*leaf.after) : tr("absent"));
        const QString path = revealInvisible(shortened(leaf.path, glanceLength)) + ": ";
        sides[0] << path + texts.before.text;
        sides[1] << path + texts.after.text;
    }
    const QString rest = leaves.size() > mostLeaves ? tr(" and %1 more").arg(leaves.size() - mostLeaves) : QString();
    return ShownCell{{ShownValue::Kind::Text, "{… " + sides[0].join(", ") + rest + '}'},
                     {ShownValue::Kind::Text, "{… " + sides[1].join(", ") + rest + '}'},
                     true};
}

ShownCell RowWording::compared(const Json& before, const Json& after, ValueType type)
{
    const Json old = legible(before, type);
    const Json fresh = legible(after, type);
    if (std::optional<ShownCell> leaves = comparedAsJson(old, fresh))
        return *std::move(leaves);
    const QString oldText = stringIn(old);
    const QString newText = stringIn(fresh);
    if (!oldText.isEmpty() && !newText.isEmpty() && oldText != newText
        && std::max(oldText.size(), newText.size()) > glanceLength)
        return comparedAsText(oldText, newText);
    ShownCell shown{value(before, type), value(after, type), exceedsALine(old) || exceedsALine(fresh)};
    if (shown.before.text == shown.after.text) {
        const bool areText =
            before.is_string() && after.is_string() && !shown.isAbridged && type != ValueType::Geometry;
        shown.before.text = CellWording::brief(before, areText ? Json() : after);
        shown.after.text = CellWording::brief(after, areText ? Json() : before);
    }
    return shown;
}

std::optional<ShownValue> RowWording::promised(const RowChange& change, const QString& column)
{
    constexpr auto kind = ShownValue::Kind::Promise;
    const Outlook outlook = outlookFor(change, column);
    switch (outlook.kind) {
    case Outlook::SetWhenRun:
        return ShownValue{kind, tr("set when run")};
    case Outlook::NewRow:
        return ShownValue{kind, tr("the new row of %1").arg(revealInvisible(outlook.table))};
    case Outlook::Moves:
        return ShownValue{
            kind, (outlook.movement.falls ? tr("falls by %1") : tr("rises by %1")).arg(outlook.movement.distance)};
    case Outlook::Value:
        break;
    }
    return std::nullopt;
}

ShownCell RowWording::cell(const RowChange& change, const QString& column, ChangeSet set)
{
    const ValueType type = typeOf(change, column);
    const Json& before = cellAt(change.before, column);
    const Json& after = cellAt(change.after, column);
    const bool hasBefore = change.op != RowOperation::Insert;
    const bool hasAfter = change.op != RowOperation::Delete;
    const std::optional<ShownValue> promise =
        hasAfter && set == ChangeSet::Previewed ? promised(change, column) : std::nullopt;
    ShownCell shown;
    if (hasBefore && hasAfter && !promise && !identical(before, after)) {
        shown = compared(before, after, type);
    } else {
        if (hasBefore)
            shown.before = value(before, type);
        if (hasAfter)
            shown.after = promise ? *promise : value(after, type);
        shown.isAbridged = exceedsALine(legible(before, type)) || exceedsALine(legible(after, type));
    }
    if (const RowReference* reference = referenceIn(change, column)) {
        shown.before.label = revealInvisible(reference->before);
        shown.after.label = revealInvisible(reference->after);
    }
    return shown;
}

QString RowWording::whole(const RowChange& change, const QString& column, Side side)
{
    const Json& stored = cellAt(side == Side::Before ? change.before : change.after, column);
    const std::optional<QString> text = wholeTextOf(change, column, side);
    if (!text || *text == stringIn(stored))
        return CellWording::whole(stored);
    return revealInvisible(*text, LineBreaks::Keep);
}

std::vector<DiffLine> RowWording::difference(const RowChange& change, const QString& column)
{
    const auto bytesOn = [&](Side side) {
        if (change.op == (side == Side::Before ? RowOperation::Insert : RowOperation::Delete))
            return std::string();
        const std::optional<QString> text = wholeTextOf(change, column, side);
        return (text ? *text : whole(change, column, side)).toStdString() + '\n';
    };
    return diffText(bytesOn(Side::Before), bytesOn(Side::After)).lines;
}

QString RowWording::line(const RowChange& change, ChangeSet set)
{
    QStringList values;
    for (const QString& column : changedColumns(change)) {
        const bool isNamed = change.op != RowOperation::Update && change.key.contains(column.toStdString());
        if (!isNamed || referenceIn(change, column))
            values << revealInvisible(column) + ' ' + cell(change, column, set).joined();
    }
    const std::array forms{tr("Insert into %1, %2"), tr("Update %1 %2"), tr("Delete %1 %2")};
    return forms.at(static_cast<std::size_t>(change.op)).arg(revealInvisible(change.table), name(change, set))
        + (values.isEmpty() ? QString() : ": " + values.join(", "));
}

} // namespace belay
