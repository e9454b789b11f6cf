#pragma once

#include "app/sources/relational/trigger_copies.h"
#include "app/sources/relational/writes.h"
#include "app/sources/sqlite/program.h"

namespace belay::sqlite {

/// Whose SQL it is. Only what `belay.json` declares may use hidden columns.
enum class Author { Agent, Configuration };

/// A statement that the guard has let through, with its parameters bound.
struct Guarded
{
    Statement statement;
    bool nearHidden = false; ///< A hidden value could end up in the message of an error.
    const Table* target = nullptr;
    std::set<const Table*> tables; ///< All that it may write to, also by triggers and foreign keys.

    /// Steps the statement, and keeps hidden values out of its errors.
    bool step();
};

/// Decides what SQL from outside may do, by SQLite's authorizer and by reading the compiled program.
/// It serves one read or one plan, inside a transaction, so that the schema cannot change under it.
class Guard
{
public:
    Guard(Database& database, const Schema& schema, Author author, qint64 sequenceRoot,
          std::set<QString> hiddenParameters = {});
    ~Guard();
    Q_DISABLE_COPY_MOVE(Guard)

    Guarded query(const QString& sql, const Json& values);
    Guarded effect(const QString& sql, const Json& values);

    /// For an undo's statement, which Belay wrote but whose triggers it did not.
    Guarded ownEffect(const QString& sql);

    /// The visible columns into which the effects so far, or their triggers, may copy a hidden value.
    [[nodiscard]] const ColumnNames& copies() const { return m_copies; }

private:
    enum class Purpose { Query, Effect, OwnEffect };

    /// One of the authorizer's calls.
    struct Access
    {
        int action = SQLITE_READ;
        QString table;
        QString column;
        QString context; ///< The trigger, view or common table expression that it comes from.
    };

    /// What a statement does by itself, apart from its triggers and foreign keys.
    struct Footprint
    {
        Reach reach;
        ColumnNames named; ///< The columns that it reads by name.
    };

    int authorize(int action, const char* first, const char* second, const char* context);
    int deny(const QString& reason);
    template<class Compile>
    auto listening(Purpose purpose, Compile compile);

    Statement compile(const QString& sql, Purpose purpose);
    Guarded queryAsWritten(const QString& sql, const Json& values);
    Footprint footprintOf(const QString& sql, const Table* target);
    [[nodiscard]] const Table& targetOf(const std::vector<Access>& accesses) const;
    [[nodiscard]] QString whyOutOfReach(const std::vector<Access>& accesses) const;
    /// What the triggers write that the statement last compiled can fire. Fails if they would not work as written.
    [[nodiscard]] std::vector<Write> writesOfTriggers() const;
    void refuseUnknownTimes(Tokens statement, const Json& values) const;
    [[nodiscard]] bool returnsHidden(Tokens statement, const Table& target) const;
    void noteCopies(const std::vector<Write>& writes, bool readsHidden);
    void checkAgentEffect(const std::vector<Write>& writes, const Footprint& footprint) const;

    Database& m_database;
    const Schema& m_schema;
    Author m_author;
    Inspector m_inspector;
    std::optional<Purpose> m_compiling;
    std::vector<Access> m_accesses;
    std::set<QString> m_contexts; ///< Of every call, folded.
    ColumnNames m_copies;
    std::set<QString> m_hiddenParameters; ///< Those that a `let` or an earlier RETURNING may have given a hidden value.
};

} // namespace belay::sqlite
