#pragma once

#include "app/sources/postgres/reach.h"

namespace belay::postgres {

/// A rollback gives no id back. This keeps a trial from using up a sequence, and says which ids it was given.
class IdMeter
{
public:
    IdMeter(Connection& connection, const Schema& schema, qint64 maxRows);

    /// At the start of each transaction. One that repeats a lost race draws on the same allowance.
    void start(bool isRetry);
    /// Notes where the sequences stand, before anything within `reach` runs.
    void watch(const Reach& reach);

    /// Fails if code that cannot be stopped in time could use up a sequence.
    void requirePlenty(const Reach& reach) const;
    /// How many more rows a statement with this reach may write in a preview.
    [[nodiscard]] qint64 allowanceFor(const Reach& reach) const;
    void spend(const Reach& reach, qint64 rows);
    [[noreturn]] void refuse(const Reach& reach) const;

    /// The least and the most that each sequence may have given in this transaction.
    std::map<QString, std::pair<qint64, qint64>> ranges(qint64 rowsWritten);

private:
    struct Reading
    {
        std::optional<qint64> last; ///< Empty if it has given none, or the role may not ask.
        qint64 left = INT64_MAX;
        qint64 spent = 0;
    };

    /// The sequence within `reach` that allows the fewest rows, with that number.
    [[nodiscard]] std::pair<qint64, Oid> scarcestIn(const Reach& reach) const;

    Connection& m_connection;
    const Schema& m_schema;
    qint64 m_maxRows;
    std::map<Oid, Reading> m_readings;
    std::map<Oid, Reading> m_firstReadings; ///< From before the races.
};

} // namespace belay::postgres
