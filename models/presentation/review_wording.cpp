#include "models/presentation/review_wording.h"

#include "models/base/text.h"
#include "models/presentation/row_wording.h"

#include <QLocale>

#include <algorithm>
#include <cmath>

namespace belay {
namespace {

/// For plain digits, which stay exactly as they are.
QString withSeparators(QString digits)
{
    const qsizetype first = digits.startsWith('-') ? 1 : 0;
    for (qsizetype at = (digits.contains('.') ? digits.indexOf('.') : digits.size()) - 3; at > first; at -= 3)
        digits.insert(at, ',');
    return digits;
}

QString signedPercent(double factor, int decimals)
{
    const double scale = std::pow(10.0, decimals);
    const double percent = std::round((factor - 1) * 100 * scale) / scale;
    return (percent < 0 ? "-" : "+") + QString::number(std::abs(percent), 'f', QLocale::FloatingPointShortest) + '%';
}

qint64 rowsWith(const Action& action, Concern::Kind kind)
{
    qint64 total = 0;
    for (const Concern& concern : action.concerns)
        total += concern.kind == kind ? concern.rows : 0;
    return total;
}

} // namespace

QString ReviewWording::rows(qint64 count)
{
    return (count == 1 ? tr("%1 row") : tr("%1 rows")).arg(withCommas(count));
}

CardNote ReviewWording::concern(const Concern& concern, const Action& action)
{
    const QString table = revealInvisible(concern.table);
    const QString column = table + '.' + revealInvisible(concern.column);
    const QString count = rows(concern.rows);
    switch (concern.kind) {
    case Concern::Kind::EveryRow:
        return {tr("Reaches every row of %1: all %2.").arg(table, withCommas(concern.rows)), Severity::Danger};
    case Concern::Kind::Deletion:
        return {tr("Deletes %1 from %2.").arg(count, table), Severity::Danger};
    case Concern::Kind::Cascade:
        return {tr("Triggers and foreign keys change %1 of the %2, far more than were asked for.")
                    .arg(withCommas(concern.rows), rows(action.changeCount)),
                Severity::Danger};
    case Concern::Kind::TextInNumber:
        return {tr("Puts text into the numeric column %1, in %2.").arg(column, count), Severity::Attention};
    case Concern::Kind::Unusual:
        return {tr("In %1, %2 changes unlike the rest.").arg(count, column), Severity::Attention};
    case Concern::Kind::NoUndo:
        return {tr("There is no way to undo it."), Severity::Attention};
    case Concern::Kind::Filtered:
        break;
    }
    return {
        tr("Row-level security lets Belay see only a part of %1, so rows that were meant may be missing.").arg(table)};
}

std::vector<CardNote> ReviewWording::concerns(const Action& action)
{
    std::vector<CardNote> notes;
    if (!isOpen(action.status))
        return notes;
    notes.reserve(action.concerns.size());
    for (const Concern& each : action.concerns)
        notes.push_back(concern(each, action));
    return notes;
}

bool ReviewWording::needsCare(const Action& action)
{
    return std::ranges::any_of(action.concerns,
                               [](const Concern& each) { return each.kind != Concern::Kind::Filtered; });
}

QString ReviewWording::approval(const Action& action)
{
    if (!needsCare(action))
        return tr("Approve");
    if (const qint64 deleted = rowsWith(action, Concern::Kind::Deletion); deleted > 0)
        return (deleted == action.changeCount ? tr("Delete %1") : tr("Approve, deleting %1")).arg(rows(deleted));
    const Concern::Kind gravest = action.concerns.front().kind;
    const qint64 count = rowsWith(action, gravest);
    switch (gravest) {
    case Concern::Kind::EveryRow:
        return tr("Change all %1").arg(rows(count));
    case Concern::Kind::TextInNumber:
        return tr("Approve text as a number");
    case Concern::Kind::Unusual:
        return (count == 1 ? tr("Approve with %1 unusual value") : tr("Approve with %1 unusual values"))
            .arg(withCommas(count));
    case Concern::Kind::NoUndo:
        return tr("Approve without undo");
    default:
        return tr("Change %1").arg(rows(action.changeCount));
    }
}

QString ReviewWording::rule(const Regularity& rule, ValueType type)
{
    const auto shown = [type](const Json& cell, const QString& label) {
        ShownValue value = RowWording::value(cell, type);
        if (!label.isEmpty())
            value.label = revealInvisible(label);
        return value.joined();
    };
    switch (rule.kind) {
    case Regularity::Kind::Value:
        return rule.startsAlike ? shown(rule.from, rule.fromLabel) + " → " + shown(rule.to, rule.toLabel)
                                : tr("set to %1").arg(shown(rule.to, rule.toLabel));
    case Regularity::Kind::Step:
        return (rule.by < 0 ? tr("down by %1") : tr("up by %1"))
            .arg(QString::number(std::abs(rule.by), 'f', QLocale::FloatingPointShortest));
    case Regularity::Kind::Factor:
        return tr("multiplied by %1").arg(QString::number(rule.by, 'g', 10))
            + (rule.by > 0 && rule.by < 2 ? " (" + signedPercent(rule.by, 4) + ')' : QString());
    case Regularity::Kind::Range:
        break;
    }
    const auto percent = [](const Json& factor) {
        return signedPercent(factor.is_number() ? factor.get<double>() : 1, 1);
    };
    return tr("by %1 to %2").arg(percent(rule.from), percent(rule.to));
}

std::vector<CardNote> ReviewWording::pattern(const Pattern& pattern)
{
    std::vector<CardNote> lines;
    lines.reserve(pattern.rules.size() + pattern.examples.size() + 3);
    for (const Regularity& each : pattern.rules)
        lines.push_back({withCommas(each.count) + " × " + rule(each, pattern.type)});
    if (pattern.others > 0 && !pattern.rules.empty())
        lines.push_back({tr("%1 × each in its own way").arg(withCommas(pattern.others))});
    for (const RowChange& row : pattern.examples) {
        lines.push_back({tr("Unusual: %1, %2")
                             .arg(RowWording::name(row, ChangeSet::Previewed),
                                  RowWording::cell(row, pattern.column, ChangeSet::Previewed).joined()),
                         Severity::Attention});
    }
    if (const qint64 more = pattern.unusual - std::ssize(pattern.examples); more > 0)
        lines.push_back({tr("Unusual: %1 more").arg(withCommas(more)), Severity::Attention});
    if (!pattern.totalAfter.isEmpty())
        lines.push_back(
            {tr("Total %1 → %2").arg(withSeparators(pattern.totalBefore), withSeparators(pattern.totalAfter))});
    return lines;
}

} // namespace belay
