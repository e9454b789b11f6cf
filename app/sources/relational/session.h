#pragma once

/// What a driver gives the protocol. Everything here fails by throwing a Failure.

#include "app/sources/relational/deadline.h"
#include "app/sources/relational/layout.h"
#include "app/sources/relational/script.h"

#include <chrono>

namespace belay::relational {

enum class Purpose { Reading, Previewing, Executing };

/// Which transaction of a session this is. A preview runs its plan more than once, to see which values vary.
struct Attempt
{
    const Script* script = nullptr; ///< What is about to run, unless the transaction only reads.
    int repetition = 0;      ///< Above 0, new ids and the clock should not be what they were in the trial before.
    bool isTomorrow = false; ///< The date should be a day ahead.
    int races = 0;           ///< How often in a row another program has been in the way.
};

/// By how much `Attempt::isTomorrow` moves the clock.
constexpr std::chrono::seconds tomorrowsLead = std::chrono::hours(25) + std::chrono::seconds(61);

/// What, besides the data, went into the values of a transaction so far.
struct Circumstances
{
    Timestamp start; ///< By the database's clock.
    Timestamp end;
    std::chrono::seconds zone{};                           ///< How far its local time is ahead of UTC.
    std::map<QString, std::pair<qint64, qint64>> idRanges; ///< The least and the most that each sequence gave.
    std::set<qint64> connectionIds;                        ///< Such as a process's number, which two trials may share.
    bool mayVary = true; ///< False if it is known that no clock, random value or new id took part.
    bool drewRandom = false;
};

/// A row as the transaction sees it.
struct StoredRow
{
    Json address; ///< Finds it until it is next written. Only the driver can read it.
    Json key;     ///< As in a RowChange.
    Json cells;   ///< By column name. Null if there is no such row.
};

/// The net change to one row, which may be none.
struct CapturedRow
{
    RowChange change;
    Json oldAddress;
    Json newAddress;
};

/// A connection that serves one call, one transaction after another.
class Session
{
public:
    virtual ~Session() = default;

    virtual void begin(const Attempt& attempt) = 0;
    virtual void rollBack() noexcept = 0;
    virtual void commit() = 0;
    /// Runs Belay's own SAVEPOINT, RELEASE or ROLLBACK TO.
    virtual void control(const QString& sql) = 0;
    /// Valid until the next `begin`.
    virtual const Layout& layout() = 0;
    /// As the database has it, with whatever it names.
    virtual Definition definitionOf(const Relation& relation) = 0;
    virtual Circumstances circumstances() = 0;

    // SQL from outside. The driver's guard decides what may run.

    virtual Rows read(const Read& read) = 0;
    /// Checks names, types and rights, and runs nothing.
    virtual void compile(const Script& script, const Step& step, const Json& values, bool isCheck) = 0;

    struct Found
    {
        QStringList columns;
        std::vector<Json> rows; ///< The first two.
        /// The database's numbers for the columns' types, where a value does not show its own. Such a value is bound
        /// as {"cell": …, "type": …}.
        std::vector<qint64> types;
    };
    /// For a `let`. Unless it `runs`, it is only compiled.
    virtual Found lookUp(const Script& script, const Step& step, const Json& values, bool runs) = 0;
    /// The first value of a check's first row.
    virtual Json check(const Step& step, const Json& values) = 0;
    /// Inside `capture`. Gives the first two rows that the effect returns.
    virtual Rows apply(const Step& step, const Json& values) = 0;
    /// What to add to a refusal if the plan may not have seen every row.
    virtual QString noteOnUnseenRows() { return {}; }

    /// Every row that is written during `work`, in the order in which a card lists them.
    virtual std::vector<CapturedRow> capture(int maxRows, const std::function<void()>& work) = 0;
    /// Lets the constraints that can wait do so, until `settle`.
    virtual void defer() { }
    /// Does now what would wait for the commit, which a preview never reaches.
    virtual void settle() = 0;

    // Rows of Belay's own choosing, for an undo.

    /// The rows that equal one of `rows` in these columns, which may include the name of a row's place in its `key`.
    virtual std::vector<StoredRow> find(const Relation& table, const QStringList& columns,
                                        const std::vector<Json>& rows) = 0;
    /// Inside `capture`. Inserts or sets those columns of each row's `cells`, or deletes the rows.
    virtual void write(const Relation& table, RowOperation operation, const QStringList& columns,
                       const std::vector<StoredRow>& rows) = 0;
    /// What the rows that were there got when the column was added.
    virtual Json initialValue(const Relation& table, const Column& column) = 0;

    // What a card says beside its rows.

    /// Of the rows that equal one of `keys` in the unique columns `by`, at least the cells that are `wanted`.
    virtual std::vector<Json> lookUp(const Relation& table, const QStringList& by, const std::vector<Json>& keys,
                                     const QStringList& wanted) = 0;
    virtual qint64 count(const Relation& table, qint64 atMost) = 0;
    /// The tables within the plan's reach of which row-level security shows only a part.
    virtual QStringList filteredTables() { return {}; }

    /// Inserts the action's receipt, still empty. False if it has one already.
    virtual bool claimReceipt(const ActionId& id) = 0;
    virtual void fillReceipt(const ActionId& id, const QByteArray& changes) = 0;
    /// First waits for any transaction that has claimed it, since that one may still commit.
    virtual std::optional<QString> findReceipt(const ActionId& id) = 0;
    virtual std::vector<Receipt> listReceipts(Timestamp since) = 0;

    /// For `belay check`. `writes` is whether any action can be proposed.
    virtual QStringList advice(bool writes) = 0;
};

} // namespace belay::relational
