#include "app/sources/postgres/id_meter.h"

#include "models/base/text.h"

#include <algorithm>

namespace belay::postgres {
namespace {

constexpr auto lastValues = "SELECT s, CASE WHEN has_sequence_privilege(s, 'SELECT, USAGE') "
                            "THEN pg_sequence_last_value(s) END FROM ";

/// A preview takes no more than this part of what a sequence has left.
constexpr qint64 shares = 100;

qint64 stepsBetween(qint64 from, qint64 to, qint64 step)
{
    constexpr long double plenty = 1e18L;
    return static_cast<qint64>(std::clamp((static_cast<long double>(to) - from) / step, 0.0L, plenty));
}

qint64 stepsBack(qint64 from, qint64 steps, qint64 step)
{
    return static_cast<qint64>(
        std::clamp<long double>(from - static_cast<long double>(steps) * step, INT64_MIN, INT64_MAX));
}

} // namespace

IdMeter::IdMeter(Connection& connection, const Schema& schema, qint64 maxRows)
    : m_connection(connection), m_schema(schema), m_maxRows(maxRows)
{ }

void IdMeter::start(const Attempt& attempt)
{
    m_attempt = attempt;
    m_watched.clear();
}

void IdMeter::watch(const Reach& reach)
{
    // The rehearsal of the undo sets the triggers off a third time.
    m_runs = reach.routines.empty() ? 2 : 3;
    Json unread = Json::array();
    for (const auto& [oid, largest] : reach.sequences) {
        if (m_watched.insert(oid).second)
            unread.push_back(oid);
    }
    if (unread.empty())
        return;
    for (const Json& row :
         m_connection.rows(lastValues + QString("unnest($1::oid[]) s"), Json::array({arrayOf(unread)}))) {
        const Sequence& sequence = m_schema.sequences.at(row[0].get<Oid>());
        const std::optional<qint64> last = row[1].is_null() ? std::nullopt : std::optional(row[1].get<qint64>());
        if (m_accounts.contains(sequence.oid))
            carryOver(sequence, last);
        else
            open(sequence, last, reach.sequences.at(sequence.oid));
    }
}

void IdMeter::open(const Sequence& sequence, std::optional<qint64> last, qint64 largest)
{
    Account& account = m_accounts[sequence.oid];
    account.last = last;
    if (sequence.end)
        account.left = stepsBetween(last.value_or(sequence.start), std::min(*sequence.end, largest), sequence.step);
    account.allowance = std::min(m_maxRows, account.left / shares);
}

void IdMeter::carryOver(const Sequence& sequence, std::optional<qint64> last)
{
    Account& account = m_accounts.at(sequence.oid);
    // Only the sequence knows what triggers and failed statements took. Others' ids then count as ours.
    const qint64 moved =
        account.last && last && sequence.cache == 1 ? stepsBetween(*account.last, *last, sequence.step) : 0;
    const qint64 taken = std::max(account.spent - account.spentEarlier, moved);
    account.spent = account.spentEarlier += taken;
    account.last = last;
    if (m_attempt.repetition > 0 && account.perTrial == 0)
        account.perTrial = taken;
    if ((m_attempt.repetition > 0 || m_attempt.races > 0)
        && account.spent + account.perTrial * (m_runs - 1) > account.allowance)
        throw Failure{m_attempt.races > 0 ? lockedByOthers() : refusalFor(sequence.oid)};
}

void IdMeter::restrain(const Reach& reach, Courtesy& courtesy) const
{
    for (const Oid oid : reach.unmetered) {
        if (!m_watched.contains(oid))
            continue;
        const Account& account = m_accounts.at(oid);
        const Sequence& sequence = m_schema.sequences.at(oid);
        if (account.allowance < m_maxRows) {
            fail(ErrorCode::Refused,
                 QString("A trigger or a function can take any number of ids from the sequence %1, which has only %2 "
                         "left, and even a preview uses them up. Give its column a wider type in a migration.")
                     .arg(sequence.name, QString::number(account.left)));
        }
        courtesy.objectWhen(QString("SELECT (last::numeric - (%1)) / (%2) > %3 FROM (%4 CAST(%5 AS oid) s) l (s, last)")
                                .arg(account.last.value_or(sequence.start))
                                .arg(sequence.step)
                                .arg(account.allowance - account.spentEarlier + sequence.cache)
                                .arg(lastValues)
                                .arg(oid),
                            refusalFor(oid));
    }
}

std::pair<qint64, Oid> IdMeter::scarcestIn(const Reach& reach) const
{
    std::pair<qint64, Oid> scarcest(m_maxRows, 0);
    for (const auto& [oid, largest] : reach.sequences) {
        const Account& account = m_accounts.at(oid);
        const qint64 most = std::min(account.spentEarlier + account.allowance / m_runs, account.allowance);
        scarcest = std::min(scarcest, {most - account.spent, oid});
    }
    return scarcest;
}

qint64 IdMeter::allowanceFor(const Reach& reach) const
{
    return std::max<qint64>(scarcestIn(reach).first, 0);
}

void IdMeter::spend(const Reach& reach, qint64 rows)
{
    for (const auto& [oid, largest] : reach.sequences)
        m_accounts.at(oid).spent += rows;
}

void IdMeter::spendOrRefuse(const Reach& reach, qint64 rows)
{
    for (const auto& [oid, largest] : reach.sequences) {
        if (const Account& account = m_accounts.at(oid); account.spent + rows > account.allowance)
            throw Failure{refusalFor(oid)};
    }
    spend(reach, rows);
}

void IdMeter::refuse(const Reach& reach) const
{
    const Oid scarcest = scarcestIn(reach).second;
    if (scarcest == 0)
        refuseRowCount(m_maxRows);
    throw Failure{refusalFor(scarcest)};
}

Error IdMeter::refusalFor(Oid sequence) const
{
    const Account& account = m_accounts.at(sequence);
    const QString name = m_schema.sequences.at(sequence).name;
    const QString bound = account.allowance < m_maxRows
        ? QString("The sequence %1 has only %2 left, and a preview may take a hundredth of them. Give its column a "
                  "wider type in a migration")
              .arg(name, QString::number(account.left))
        : QString("It must keep within the limit of %1 from the sequence %2. Raise the row limit in belay.json")
              .arg(counted(m_maxRows, "id"), name);
    return {ErrorCode::LimitExceeded,
            QString("Even a preview uses up ids, and it tries a change more than once. %1, or split the change into "
                    "parts of at most %2.")
                .arg(bound, counted(account.allowance / m_runs, "new id"))};
}

std::map<QString, std::pair<qint64, qint64>> IdMeter::ranges(qint64 rowsWritten)
{
    // Drawing an id locks its sequence, which shows even those that were not foreseen.
    constexpr auto locked = "(SELECT relation FROM pg_locks JOIN pg_sequence ON seqrelid = relation "
                            "WHERE pid = pg_backend_pid() AND mode = 'RowExclusiveLock' OFFSET 0) locked (s)";
    std::map<QString, std::pair<qint64, qint64>> ranges;
    for (const Json& row : m_connection.rows(lastValues + QString(locked))) {
        const auto known = m_schema.sequences.find(row[0].get<Oid>());
        if (known == m_schema.sequences.end() || row[1].is_null())
            continue;
        const Sequence& sequence = known->second;
        const qint64 last = row[1].get<qint64>();
        const auto before = m_accounts.find(sequence.oid);
        const qint64 given = m_watched.contains(sequence.oid) && before->second.last
            ? stepsBetween(*before->second.last, last, sequence.step)
            : 2 * rowsWritten;
        // A connection may still hold ids that it took earlier.
        const qint64 count = given + sequence.cache - 1;
        if (const qint64 first = stepsBack(last, count - 1, sequence.step); count > 0)
            ranges[sequence.name] = {std::min(first, last), std::max(first, last)};
    }
    return ranges;
}

} // namespace belay::postgres
