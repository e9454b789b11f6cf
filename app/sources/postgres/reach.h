#pragma once

#include "app/sources/postgres/statement.h"

namespace belay::postgres {

/// What running something may set off, through views, defaults, foreign keys, triggers, rules and functions. It is for
/// the precautions that must come before a trial, and errs towards too much. What a card shows never rests on it.
class Reach
{
public:
    /// Whatever the functions in `mayCall` lead to is no way out.
    explicit Reach(const Schema& schema, QStringList mayCall = {});

    void addStatement(const Statement& statement);
    /// `columns` are those that are given a value; with none, an update may be of any.
    void addWrite(const Table& table, RowOperation operation, const QStringList& columns = {});
    void addCall(const QString& function);
    /// A parameter's value, since PostgreSQL reads "now" as a time.
    void addValue(const Json& cell);

    /// Fails, with the remedy, if there is a way out.
    void refuseWayOut() const;
    /// Fails if it reads something that two trials may find alike, but an execution will not.
    void refuseServersState() const;
    [[nodiscard]] Discretion discretion() const;
    /// The names of the tables of which row-level security shows only a part.
    [[nodiscard]] QStringList filteredTables() const;

    std::set<const Table*> tables; ///< Read or written.
    std::set<std::pair<const Table*, RowOperation>> writes;
    std::set<const Table*> ownTargets; ///< Written by the statement, its views or its calls, and by no trigger.
    std::map<Oid, qint64> sequences;   ///< Each with the largest value that its column takes.
    std::set<Oid> unmetered;           ///< Those of which code can take any number of ids for one row.
    std::set<QString> calls;
    std::set<const Routine*> routines;
    QStringList wayOut; ///< The calls that lead to something which a rollback does not take back, outermost first.
    bool mayVary = false;
    bool readsClock = false;
    bool roundsTimes = false; ///< It may cut a time down to whole seconds.
    bool drawsRandom = false;
    bool readsIsolation = false;
    bool readsHidden = false;
    bool changesSchema = false; ///< Or truncates.

private:
    struct Path
    {
        QStringList calls;
        const Table* firedBy = nullptr;
        bool isOwn = true;
        bool isAllowed = false;
    };

    bool isNew(const void* object, const QString& detail, const Path& path);
    void noteWords(Tokens code);
    void followCode(Tokens code, const Path& path);
    void followCall(const QString& function, Path path);
    void followRead(const Table& table, const Path& path);
    void followWrite(const Table& table, RowOperation operation, const QStringList& columns, const Path& path);
    void followDefault(const Column& column, const Path& path);
    void followTriggers(const Table& table, RowOperation operation, const QStringList& columns, Path path);
    void followForeignKeys(const Table& table, RowOperation operation, const QStringList& columns, Path path);

    const Schema* m_schema;
    QStringList m_mayCall;
    std::set<std::tuple<const void*, QString, const Table*, bool, bool>> m_seen;
};

} // namespace belay::postgres
