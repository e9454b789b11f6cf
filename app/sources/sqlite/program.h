#pragma once

#include "app/sources/sqlite/schema.h"

namespace belay::sqlite {

/// What a statement's compiled program opens and reads.
struct Reach
{
    bool leavesOntology = false;
    const Table* hiddenIn = nullptr;           ///< A table of which it reads a hidden column.
    const Table* hiddenOrderIn = nullptr;      ///< A table that it walks in the order of a hidden column.
    std::set<const Relation*> tablesConsulted; ///< Leaving out the rows that it goes on to change.

    [[nodiscard]] bool usesHidden() const { return hiddenIn || hiddenOrderIn; }
};

/// Reads compiled programs, by EXPLAIN. The authorizer hears only of the names in a statement. It misses joins by
/// USING or NATURAL and the copying of whole rows, and cannot tell which columns of a view are really needed.
class Inspector
{
public:
    /// `sequenceRoot` is the root page of sqlite_sequence, which a trial may have had to make.
    Inspector(Database& database, const Schema& schema, qint64 sequenceRoot);

    enum class Scope { Statement, WithTriggers };

    /// The row that a statement changes is read whole in order to be written again, so that does not count.
    [[nodiscard]] Reach inspect(const QString& sql, Scope scope) const;

private:
    struct Instruction;
    using Program = std::vector<Instruction>;

    [[nodiscard]] std::vector<Program> explain(const QString& sql) const;
    void follow(const Program& program, Reach& reach) const;

    Database& m_database;
    const Schema& m_schema;
    qint64 m_sequenceRoot;
    std::map<QString, const Table*> m_virtualTables; ///< By the address that EXPLAIN gives. Null for json_each.
};

} // namespace belay::sqlite
