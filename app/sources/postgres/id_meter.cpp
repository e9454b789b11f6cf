#include "app/sources/postgres/id_meter.h"

#include "models/base/text.h"

#include <algorithm>

namespace belay::postgres {
namespace {

constexpr auto lastValues = "SELECT s, CASE WHEN has_sequence_privilege(s, 'SELECT, USAGE') "
                            "THEN pg_sequence_last_value(s) END FROM ";

/// One trial takes no more than this part of what a sequence has left.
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

void IdMeter::start(bool isRetry)
{
    m_firstReadings.merge(m_readings);
    m_readings.clear();
    if (!isRetry)
        m_firstReadings.clear();
}

void IdMeter::watch(const Reach& reach)
{
    Json unread = Json::array();
    for (const auto& [oid, largest] : reach.sequences) {
        if (!m_readings.contains(oid))
            unread.push_back(oid);
    }
    if (unread.empty())
        return;
    for (const Json& row :
         m_connection.rows(lastValues + QString("unnest($1::oid[]) s"), Json::array({arrayOf(unread)}))) {
        const Sequence& sequence = m_schema.sequences.at(row[0].get<Oid>());
        Reading& reading = m_readings[sequence.oid];
        if (!row[1].is_null())
            reading.last = row[1].get<qint64>();
        const qint64 now = reading.last.value_or(sequence.start);
        if (sequence.end)
            reading.left = stepsBetween(now, std::min(*sequence.end, reach.sequences.at(sequence.oid)), sequence.step);
        const auto first = m_firstReadings.find(sequence.oid);
        if (first != m_firstReadings.end() && first->second.last
            && stepsBetween(*first->second.last, now, sequence.step) > std::min(m_maxRows, reading.left / shares))
            throw Failure{lockedByOthers()};
    }
}

std::pair<qint64, Oid> IdMeter::scarcestIn(const Reach& reach) const
{
    std::pair<qint64, Oid> scarcest(m_maxRows, 0);
    for (const auto& [oid, largest] : reach.sequences) {
        const Reading& reading = m_readings.at(oid);
        const qint64 share = reading.left / shares;
        scarcest = std::min(scarcest, {std::min(share, m_maxRows) - reading.spent, share < m_maxRows ? oid : 0});
    }
    return scarcest;
}

void IdMeter::requirePlenty(const Reach& reach) const
{
    for (const Oid oid : reach.unmetered) {
        if (const auto reading = m_readings.find(oid);
            reading != m_readings.end() && reading->second.left / shares < m_maxRows) {
            fail(ErrorCode::Refused,
                 QString("A trigger or a function can take any number of ids from the sequence %1, which has only %2 "
                         "left, and even a preview uses them up. Give its column a wider type in a migration.")
                     .arg(m_schema.sequences.at(oid).name, QString::number(reading->second.left)));
        }
    }
}

qint64 IdMeter::allowanceFor(const Reach& reach) const
{
    return std::max<qint64>(scarcestIn(reach).first, 0);
}

void IdMeter::spend(const Reach& reach, qint64 rows)
{
    for (const auto& [oid, largest] : reach.sequences)
        m_readings.at(oid).spent += rows;
}

void IdMeter::refuse(const Reach& reach) const
{
    const Oid scarcest = scarcestIn(reach).second;
    if (scarcest == 0)
        refuseRowCount(m_maxRows);
    const qint64 left = m_readings.at(scarcest).left;
    fail(ErrorCode::LimitExceeded,
         QString("Even a preview uses up ids, and the sequence %1 has only %2 left. A change may take a hundredth of "
                 "them, which is %3. Give the column a wider type in a migration, or make the change smaller.")
             .arg(m_schema.sequences.at(scarcest).name, QString::number(left), counted(left / shares, "row")));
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
        const auto before = m_readings.find(sequence.oid);
        const qint64 given = before != m_readings.end() && before->second.last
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
