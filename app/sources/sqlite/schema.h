#pragma once

#include "app/sources/sqlite/database.h"
#include "models/domain/ontology.h"

#include <map>
#include <set>

namespace belay::sqlite {

struct Column
{
    QString name;
    QString type;
    QString defaultSql;
    bool notNull = false;
    bool computed = false;   ///< GENERATED ALWAYS AS …
    bool stored = true;      ///< False for a computed column that is VIRTUAL.
    std::vector<int> inputs; ///< The columns that a computed one is made from.
    bool hidden = false;
};

struct ForeignKey
{
    QString parent;
    std::vector<int> from;
    std::vector<int> to;
};

/// A table or a view of the user's.
struct Table
{
    enum class Kind { Ordinary, View, Virtual };

    QString name;
    Kind kind = Kind::Ordinary;
    QString sql;
    std::vector<Column> columns;
    std::vector<int> key;
    QStringList keyCollations; ///< Only WITHOUT ROWID.
    bool withoutRowid = false;
    bool keyIsRowid = false;
    bool isFullText = false;
    std::vector<ForeignKey> foreignKeys;

    [[nodiscard]] int columnCount() const { return static_cast<int>(columns.size()); }
    /// -1 if there is no such column.
    [[nodiscard]] int indexOf(const QString& column) const;
    /// The INTEGER PRIMARY KEY, or else the place after the last column.
    [[nodiscard]] int rowidIndex() const { return keyIsRowid ? key.front() : columnCount(); }
    /// A name for the rowid that no column has taken; empty if they all are.
    [[nodiscard]] QString rowidName() const;
    [[nodiscard]] bool hides(int column) const;
    [[nodiscard]] bool hidesAny() const;
};

/// A b-tree in the file, which holds a table or one of its indexes.
struct Tree
{
    static constexpr int rowid = -1;
    static constexpr int expression = -2;

    QString table;
    bool isIndex = false;
    std::vector<int> fields; ///< For each field of a record: the column, `rowid` or `expression`.
    QString sql;
};

struct Trigger
{
    QString table;
    QString sql;
};

/// What is the user's in a database. SQLite's own tables, the receipts, the tables behind a virtual table and
/// whatever cannot be opened are left out. Every map is keyed by the folded name.
struct Schema
{
    std::map<QString, Table> tables;
    std::map<QString, Trigger> triggers;
    std::map<qint64, Tree> trees; ///< By root page.
    std::set<QString> shadowTables;
    qint64 sequenceRoot = 0; ///< Of sqlite_sequence.

    [[nodiscard]] const Table* find(const QString& name) const;
};

using ColumnSet = std::set<std::pair<const Table*, int>>;

/// Equal for two databases exactly when their schemas are.
QByteArray schemaDigest(Database& database);

/// With nothing hidden yet.
Schema readSchema(Database& database);

Ontology ontologyOf(const Schema& schema);

} // namespace belay::sqlite
