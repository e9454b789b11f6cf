#include "app/sources/relational/set_when_run.h"

#include "app/sources/relational/values.h"

#include <QRegularExpression>

namespace belay::relational {
namespace {

void markPart(RowChange& change, const QString& column, int part, bool isWhole)
{
    if (!change.generated.contains(column))
        change.generated << column;
    if (isWhole)
        return;
    Json& parts = change.varyingParts[column.toStdString()];
    if (std::count(parts.begin(), parts.end(), part) == 0)
        parts.push_back(part);
}

QString objectionTo(const Layout& layout, const RowPair& pair, const QString& column)
{
    const RowChange& change = *pair.earlier;
    if (change.hidden.contains(column) || pair.later->hidden.contains(column)) {
        return QString("A hidden column of %1 came out differently in two trials, so no card could show what would "
                       "be written.")
            .arg(change.table);
    }
    const Relation* table = layout.relation(change.table);
    return QString("%1.%2 came out as %3 in one trial and as %4 in the next, so no card could show what would be "
                   "written. Only times, new ids and long random tokens may differ. %5")
        .arg(change.table, column, briefly(cellAt(change.after, column)), briefly(cellAt(pair.later->after, column)),
             table && table->isReference(column)
                 ? "To refer to a new row, end its INSERT with RETURNING id AS name, and then write :name."
                 : "Work out the value first, and put it in the statement.");
}

/// An old row that is written with the values that it had.
bool isIdle(const RowChange& change)
{
    return changedColumns(change).isEmpty();
}

/// A counter may well equal the newest id in both trials.
bool takesSameStep(const RowPair& pair, const QString& column)
{
    const Json& after = cellAt(pair.later->after, column);
    const std::optional<Json> expected = movedAlike(
        cellAt(pair.later->before, column), cellAt(pair.earlier->before, column), cellAt(pair.earlier->after, column));
    return expected && sameNumber(*expected, after) && !momentIn(after);
}

/// Most cells hold no time, and this spares cutting them up.
bool mayHoldTime(const Json& cell)
{
    static const QRegularExpression digits(R"(\d{4}-\d\d|\d\d:\d\d|\d{7})");
    return cell.is_number() ? cell.get<double>() > 2e6 : cell.is_string() && stringIn(cell).contains(digits);
}

/// As now()::timestamp(0) + interval '7 days' is.
bool isWholeQuartersFrom(Moment moment, const Circumstances& now)
{
    constexpr qint64 quarter = 900 * microsInSecond;
    const qint64 ahead = moment.micros - now.start.time_since_epoch().count() * 1000;
    moment.micros -= (ahead + (ahead < 0 ? -quarter : quarter) / 2) / quarter * quarter;
    return moment.precision == microsInSecond && moment.isBetween(now.start, now.end, now.zone);
}

/// A driver may reach tomorrow through a time zone, in which a fixed instant reads otherwise and a fixed date is
/// another instant.
bool followsTheDate(const Moment& today, const Moment& tomorrow)
{
    const auto asItReads = [](const Moment& moment) {
        return Moment{moment.asItReads(), std::nullopt, moment.precision, moment.isTimeOfDay};
    };
    return today.micros != tomorrow.micros && today.asItReads() != tomorrow.asItReads()
        && asItReads(today).leadsTo(asItReads(tomorrow), std::chrono::hours(23), tomorrowsLead + std::chrono::hours(1));
}

} // namespace

Agreement markWhatVaries(const Layout& layout, Trial& trial, Trial& again)
{
    const Drift drift(layout, trial, again, Drift::Earlier::Trial);
    Agreement agreement;
    for (const RowPair& pair : drift.pairs()) {
        if (!pair.earlier || !pair.later) {
            const RowChange& only = pair.earlier ? *pair.earlier : *pair.later;
            if (isIdle(only))
                continue;
            return {QString("Two trials changed different rows of %1, so no card could show what would be written. "
                            "Choose the rows by their keys or by a fixed time, not by chance or the clock.")
                        .arg(only.table)};
        }
        RowChange& change = *pair.earlier;
        for (const QString& column : change.op == RowOperation::Delete ? QStringList() : change.columns) {
            if (!alters(change, column) && !alters(*pair.later, column))
                continue;
            const std::optional<Drift::Variation> variation = drift.variationIn(pair, column);
            // What another program wrote between the trials is for the execution to judge.
            if (!sameValue(cellAt(change.before, column), cellAt(pair.later->before, column))
                && (!variation || takesSameStep(pair, column)))
                continue;
            if (!variation)
                return {objectionTo(layout, pair, column)};
            for (const int part : variation->parts)
                markPart(change, column, part, variation->isWhole);
            if (!variation->newParent.isEmpty())
                change.refersToNew[column.toStdString()] = variation->newParent;
            agreement.hasTokens = agreement.hasTokens || variation->hasToken;
        }
    }
    return agreement;
}

CoarseTimes::CoarseTimes(const Plan& plan)
{
    const auto add = [this](const Json& cell) {
        for (const Piece& piece : mayHoldTime(cell) ? piecesOf(cell) : std::vector<Piece>()) {
            if (piece.moment)
                m_spelt.insert({piece.moment->micros, piece.moment->asItReads()});
        }
    };
    for (const QString& effect : plan.effects)
        add(effect);
    for (const Json& cell : plan.values)
        add(cell);
    for (const RowChange& change : plan.undoes) {
        for (const Json& cell : change.before)
            add(cell);
    }
    for (const RowChange& change : plan.rows) {
        for (const Json& cell : change.after)
            add(cell);
    }
}

bool CoarseTimes::markThePresent(Trial& trial) const
{
    const Circumstances& now = trial.circumstances;
    struct Shifted
    {
        std::vector<std::tuple<RowChange*, int, bool>> cells;
        bool hasOthers = false;
    };
    // One time in a thousand is a whole number of quarter hours away by chance, so all of a column's must be.
    std::map<std::pair<QString, QString>, Shifted> shifted;
    bool isInDoubt = false;
    for (RowChange& change : trial.preview.changes) {
        for (const auto& item : change.after.items()) {
            const QString column = exactText(item.key());
            const std::vector<Piece> pieces = mayHoldTime(item.value()) ? piecesOf(item.value()) : std::vector<Piece>();
            for (int at = 0; at < std::ssize(pieces); ++at) {
                const std::optional<Moment>& moment = pieces[at].moment;
                if (!moment || m_spelt.contains(moment->micros) || m_spelt.contains(moment->asItReads()))
                    continue;
                const bool isPresent = moment->isBetween(now.start, now.end, now.zone);
                const bool isDate = moment->precision > microsInSecond;
                if (!alters(change, column)) {
                    isInDoubt = isInDoubt || (isPresent && isDate);
                } else if (isPresent) {
                    markPart(change, column, at, pieces.size() == 1);
                } else if (Shifted& same = shifted[{change.table, column}]; isWholeQuartersFrom(*moment, now)) {
                    same.cells.emplace_back(&change, at, pieces.size() == 1);
                } else {
                    same.hasOthers = true;
                    isInDoubt = isInDoubt || isDate;
                }
            }
        }
    }
    for (const auto& [place, same] : shifted) {
        for (const auto& [change, part, isWhole] : same.hasOthers ? Shifted().cells : same.cells)
            markPart(*change, place.second, part, isWhole);
    }
    return isInDoubt;
}

void CoarseTimes::markWhatFollowsTheDate(const Layout& layout, Trial& trial, Trial& tomorrow)
{
    const Pairing pairing(layout, trial.preview.changes, tomorrow.preview.changes);
    for (const auto& [change, next] : pairing.pairs()) {
        for (const QString& column : change&& next ? change->columns : QStringList()) {
            const Json& cell = cellAt(change->after, column);
            if (cell == cellAt(next->after, column) || !mayHoldTime(cell))
                continue;
            const std::vector<Piece> today = piecesOf(cell);
            const std::vector<Piece> then = piecesOf(cellAt(next->after, column));
            for (int at = 0; at < std::ssize(today) && today.size() == then.size(); ++at) {
                const std::optional<Moment>& first = today[at].moment;
                const std::optional<Moment>& second = then[at].moment;
                if (first && second && followsTheDate(*first, *second))
                    markPart(*change, column, at, today.size() == 1);
            }
        }
    }
}

void markCountersAndConnections(const Layout& layout, Trial& trial)
{
    // A number is the connection's only if every row that a trigger added has it.
    std::map<std::pair<QString, QString>, bool> logsConnection;
    const auto forEachLogged = [&trial](const auto& visit) {
        for (RowChange& change : trial.preview.changes) {
            for (const QString& column :
                 change.indirect&& change.op == RowOperation::Insert ? change.columns : QStringList())
                visit(change, column);
        }
    };
    forEachLogged([&](const RowChange& change, const QString& column) {
        const Json& cell = cellAt(change.after, column);
        bool& logs = logsConnection.try_emplace({change.table, column}, true).first->second;
        logs = logs && cell.is_number_integer() && trial.circumstances.connectionIds.contains(cell.get<qint64>());
    });
    forEachLogged([&](RowChange& change, const QString& column) {
        if (logsConnection.at({change.table, column}))
            markPart(change, column, 0, true);
    });

    for (RowChange& change : trial.preview.changes) {
        const Relation* table =
            change.indirect && change.op == RowOperation::Update ? layout.relation(change.table) : nullptr;
        for (const QString& column : table ? changedColumns(change) : QStringList()) {
            const Json& before = cellAt(change.before, column);
            if (!change.generated.contains(column) && !table->key.contains(column) && !table->isReference(column)
                && movedAlike(before, before, cellAt(change.after, column)))
                change.relative << column;
        }
    }
}

} // namespace belay::relational
