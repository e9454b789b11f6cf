#pragma once

#include "app/sources/sqlite/program.h"
#include "app/sources/sqlite/writes.h"

namespace belay::sqlite {

/// Whose SQL it is. Only what `belay.json` declares may use hidden columns.
enum class Author { Agent, Configuration };

/// A statement that the guard has let through, with its parameters bound.
struct Guarded
{
    Statement statement;
    bool nearHidden = false;   ///< A hidden value could end up in the message of an error.
    std::vector<Write> writes; ///< Its own, and those of the triggers that it can fire.

    /// Steps the statement, and keeps hidden values out of its errors.
    bool step();
};

/// Decides what SQL from outside may do, by SQLite's authorizer and by reading the compiled program.
/// It serves one read or one plan, inside a transaction, so that the schema cannot change under it.
class Guard
{
public:
    Guard(Database& database, const Schema& schema, Author author);
    ~Guard();
    Q_DISABLE_COPY_MOVE(Guard)

    Guarded query(const QString& sql, const Json& values);
    Guarded effect(const QString& sql, const Json& values);

    /// The visible columns into which the effects so far, or their triggers, may copy a hidden value.
    [[nodiscard]] const ColumnSet& copies() const { return m_copies; }

private:
    enum class Purpose { Query, Effect };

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
        ColumnSet named; ///< The columns that it reads by name.
    };

    int authorize(int action, const char* first, const char* second, const char* context);
    int deny(const QString& reason);
    template<class Compile>
    auto listening(Purpose purpose, Compile compile);

    Statement compile(const QString& sql, Purpose purpose);
    Footprint footprintOf(const QString& sql, const Table* target);
    const Table& targetOf(const std::vector<Access>& accesses) const;
    void checkAgentEffect(const Guarded& effect, const Table& target, const Footprint& footprint) const;
    [[nodiscard]] std::pair<const Table*, int> columnOf(const Access& access) const;

    Database& m_database;
    const Schema& m_schema;
    Author m_author;
    Inspector m_inspector;
    std::optional<Purpose> m_compiling;
    std::vector<Access> m_accesses;
    ColumnSet m_copies;
};

} // namespace belay::sqlite
