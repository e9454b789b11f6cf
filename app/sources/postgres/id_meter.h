#pragma once

#include "app/sources/postgres/courtesy.h"
#include "app/sources/postgres/reach.h"
#include "app/sources/relational/session.h"

namespace belay::postgres {

/// A rollback gives no id back. This keeps all the trials of a preview together within an allowance for each sequence,
/// and says which ids a transaction was given.
class IdMeter
{
public:
    IdMeter(Connection& connection, const Schema& schema, qint64 maxRows);

    /// At the start of each transaction.
    void start(const Attempt& attempt);
    /// Notes where the sequences stand, before anything within `reach` runs. Fails if another trial would not fit.
    void watch(const Reach& reach);

    /// For code that can take any number of ids: fails if it could use up a sequence before it is seen and stopped.
    void restrain(const Reach& reach, Courtesy& courtesy) const;
    /// How many more rows a statement with this reach may write in this trial.
    [[nodiscard]] qint64 allowanceFor(const Reach& reach) const;
    void spend(const Reach& reach, qint64 rows);
    /// For an undo's rows, which are known before they are written.
    void spendOrRefuse(const Reach& reach, qint64 rows);
    [[noreturn]] void refuse(const Reach& reach) const;

    /// The least and the most that each sequence may have given in this transaction.
    std::map<QString, std::pair<qint64, qint64>> ranges(qint64 rowsWritten);

private:
    struct Account
    {
        std::optional<qint64> last; ///< As this transaction found it. Empty if it gave none, or the role may not ask.
        qint64 left = INT64_MAX;
        qint64 allowance = 0;
        qint64 spent = 0;
        qint64 spentEarlier = 0; ///< Before this transaction.
        qint64 perTrial = 0;     ///< What the first trial took.
    };

    void open(const Sequence& sequence, std::optional<qint64> last, qint64 largest);
    void carryOver(const Sequence& sequence, std::optional<qint64> last);
    /// The sequence within `reach` that allows the fewest rows, with that number.
    [[nodiscard]] std::pair<qint64, Oid> scarcestIn(const Reach& reach) const;
    [[nodiscard]] Error refusalFor(Oid sequence) const;

    Connection& m_connection;
    const Schema& m_schema;
    qint64 m_maxRows;
    qint64 m_runs = 2; ///< How often the change is expected to draw its ids.
    Attempt m_attempt;
    std::map<Oid, Account> m_accounts;
    std::set<Oid> m_watched; ///< In this transaction.
};

} // namespace belay::postgres
