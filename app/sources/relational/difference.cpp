#include "app/sources/relational/difference.h"

#include "app/sources/relational/values.h"
#include "models/base/cell.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::relational {
namespace {

QString pastTense(RowOperation op)
{
    return std::array{"inserted", "updated", "deleted"}.at(static_cast<std::size_t>(op));
}

QString rowName(const RowChange& change, const QStringList& hidden)
{
    const bool isNew = change.op == RowOperation::Insert;
    QString name = rowCalled(change.table, change.key, isNew ? hidden + change.generated : hidden);
    if (isNew && name.startsWith('a'))
        name.insert(2, "new ");
    return name.left(1).toUpper() + name.mid(1);
}

/// A first time in such a column is a change of state, and no mere stamp.
bool endsSomething(const QString& column)
{
    static const QRegularExpression ending(
        "delet|cancel|archiv|revok|void|refund|paid|closed|banned|suspend|block|lock|disabl|deactivat|discard|reject",
        QRegularExpression::CaseInsensitiveOption);
    return column.contains(ending);
}

void takeMarks(const RowChange& shown, RowChange& actual)
{
    actual.generated = shown.generated;
    actual.varyingParts = shown.varyingParts;
    actual.refersToNew = shown.refersToNew;
    actual.relative = shown.relative;
    actual.leftToTriggers = shown.leftToTriggers;
    actual.label = shown.label;
    actual.references = shown.references;
    actual.types = shown.types;
    actual.unusual = shown.unusual;
    actual.hidden << shown.hidden;
    actual.hidden.removeDuplicates();
}

bool haveIdenticalCells(const Json& left, const Json& right)
{
    return left == right && std::equal(left.begin(), left.end(), right.begin(), identical);
}

/// An old row that is in every cell as it was shown needs no judging, and has no bearing on any other.
bool isJustAsShown(const RowChange& shown, const RowChange& actual)
{
    return shown.op != RowOperation::Insert && shown.op == actual.op && shown.table == actual.table
        && haveIdenticalCells(shown.key, actual.key) && haveIdenticalCells(shown.before, actual.before)
        && haveIdenticalCells(shown.after, actual.after);
}

/// Judges the rows of an execution against those of the card.
class Comparison
{
public:
    Comparison(const Layout& layout, Trial& approved, Trial& now, const Leeway& leeway)
        : m_layout(layout),
          m_leeway(leeway),
          m_previewed(approved.circumstances.start),
          m_now(now.circumstances),
          m_drift(layout, approved, now, Drift::Earlier::Approved)
    { }

    std::optional<execution::Stale> run()
    {
        for (const RowPair& pair : m_drift.pairs()) {
            if (!pair.later)
                note(*pair.earlier, {}, " would no longer be " + pastTense(pair.earlier->op));
            else if (!pair.earlier && !changedColumns(*pair.later).isEmpty())
                note(*pair.later, {},
                     QString(" would now be %1 too, which the preview did not show").arg(pastTense(pair.later->op)));
        }
        for (const RowPair& pair : m_drift.pairs()) {
            if (pair.earlier && pair.later)
                compare(pair);
        }
        if (m_reason.isEmpty())
            return std::nullopt;
        m_changedByOthers.removeDuplicates();
        return execution::Stale{m_reason, std::nullopt, m_onlyByOthers ? m_changedByOthers : QStringList()};
    }

private:
    void note(const RowChange& change, const QStringList& alsoHidden, const QString& problem)
    {
        m_onlyByOthers = false;
        if (m_reason.isEmpty())
            m_reason = rowName(change, change.hidden + alsoHidden) + problem + '.';
    }

    void compare(const RowPair& pair)
    {
        const RowChange& shown = *pair.earlier;
        RowChange& actual = *pair.later;
        QStringList columns = shown.columns + changedColumns(actual);
        columns.removeDuplicates();
        for (const QString& column : columns) {
            const bool isWritten = alters(shown, column) || shown.generated.contains(column) || alters(actual, column);
            const bool startsAlike = startsAsShown(pair, column, isWritten);
            if (startsAlike && (!isWritten || endsAsShown(pair, column)))
                continue;
            // What is hidden may have changed since the preview, so both lists count.
            const bool isHidden = shown.hidden.contains(column) || actual.hidden.contains(column);
            const auto state = startsAlike ? &RowChange::after : &RowChange::before;
            const QString problem = isHidden
                ? "it would change in another way"
                : QString(startsAlike ? "%1 would become %2, not %3" : "%1 is now %2, not %3")
                      .arg(column, briefly(cellAt(actual.*state, column)), briefly(cellAt(shown.*state, column)));
            const bool wasOnlyByOthers = m_onlyByOthers;
            note(shown, actual.hidden, " differs from the preview: " + problem);
            if (!startsAlike && !isHidden && (!isWritten || shown.op == RowOperation::Delete)) {
                m_onlyByOthers = wasOnlyByOthers;
                m_changedByOthers << shown.table + '.' + column;
            }
        }
        takeMarks(shown, actual);
    }

    [[nodiscard]] bool isIgnored(const RowChange& change, const QString& column) const
    {
        const Relation* table = m_layout.relation(change.table);
        return table && table->isAmong(m_leeway.ignored, column);
    }

    [[nodiscard]] bool startsAsShown(const RowPair& pair, const QString& column, bool isWritten) const
    {
        const RowChange& shown = *pair.earlier;
        const Json& now = cellAt(pair.later->before, column);
        if (sameValue(cellAt(shown.before, column), now) || isIgnored(shown, column))
            return true;
        const Relation* table = m_layout.relation(shown.table);
        if (const Column* own = table ? table->column(column) : nullptr; own && own->computed)
            return true;
        const bool isDeleted = shown.op == RowOperation::Delete;
        const bool isGenerated = shown.generated.contains(column);
        if (shown.indirect && !isDeleted && (!isWritten || isGenerated || shown.relative.contains(column)))
            return true;
        const bool isStamp = isGenerated && !m_leeway.names.contains(folded(column));
        if (cellAt(shown.before, column).is_null() && endsSomething(column))
            return false;
        return (isDeleted || !isWritten || isStamp) && isTimeSince(now, m_previewed, m_now);
    }

    [[nodiscard]] bool endsAsShown(const RowPair& pair, const QString& column) const
    {
        const RowChange& shown = *pair.earlier;
        const Json& was = cellAt(shown.before, column);
        const Json& is = cellAt(pair.later->before, column);
        const Json& promised = cellAt(shown.after, column);
        const Json& coming = cellAt(pair.later->after, column);
        if (!sameValue(was, is) && (shown.relative.contains(column) || isIgnored(shown, column))) {
            const std::optional<Json> expected = movedAlike(is, was, promised);
            if (expected && sameNumber(*expected, coming))
                return true;
            if (shown.relative.contains(column))
                return false;
        }
        const std::optional<Drift::Variation> variation = m_drift.variationIn(pair, column);
        if (!variation)
            return false;
        const Relation* table = m_layout.relation(shown.table);
        if (const Column* own = table ? table->column(column) : nullptr;
            variation->parts.empty() || (own && own->computed))
            return true;
        if (!shown.generated.contains(column)) {
            // The preview wrote the time, but in the very second that the row had already.
            Circumstances then = m_now;
            then.end = m_previewed;
            return isTimeSince(promised, m_previewed, then) && isTimeSince(coming, m_now.start, m_now);
        }
        const Json& allowed = cellAt(shown.varyingParts, column);
        return allowed.is_null() || std::ranges::all_of(variation->parts, [&allowed](int part) {
                   return std::count(allowed.begin(), allowed.end(), part) > 0;
               });
    }

    const Layout& m_layout;
    const Leeway& m_leeway;
    Timestamp m_previewed;
    const Circumstances& m_now;
    Drift m_drift;
    QString m_reason;
    QStringList m_changedByOthers;
    bool m_onlyByOthers = true;
};

} // namespace

void readEach(const ApprovedRows& approved, const ApprovedRows::Take& take)
{
    if (const Result<> read = approved.forEach(take); !read)
        fail(ErrorCode::Unavailable, read.error().message);
}

std::optional<execution::Stale> differenceFrom(const ApprovedRows& approved, Trial& now, const Layout& layout,
                                               const Leeway& leeway)
{
    // Both lists usually have one order, but for the idle rows of `now`. Only what is left over is held and paired.
    RowChanges& actual = now.preview.changes;
    std::vector<bool> isSettled(actual.size());
    std::size_t next = 0;
    std::optional<Timestamp> previewed;
    Trial shown;
    readEach(approved, [&](RowChange row) {
        previewed = previewed ? previewed : row.capturedAt;
        while (next < actual.size() && actual[next].key != row.key && changedColumns(actual[next]).isEmpty())
            ++next;
        if (next < actual.size() && isJustAsShown(row, actual[next])) {
            takeMarks(row, actual[next]);
            isSettled[next] = true;
        } else {
            shown.preview.changes.push_back(std::move(row));
        }
        ++next;
    });
    // Rows that do not say when they were captured are no older than a card may get by default.
    shown.circumstances.start = previewed.value_or(now.circumstances.start - Limits().proposalLifetime);

    Trial rest{.circumstances = now.circumstances};
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < actual.size(); ++place) {
        if (!isSettled[place]) {
            places.push_back(place);
            rest.preview.changes.push_back(std::move(actual[place]));
        }
    }
    std::optional<execution::Stale> stale = Comparison(layout, shown, rest, leeway).run();
    for (std::size_t index = 0; index < places.size(); ++index)
        actual[places[index]] = std::move(rest.preview.changes[index]);
    return stale;
}

} // namespace belay::relational
