#pragma once

#include "app/sources/postgres/connection.h"
#include "models/domain/ontology.h"

#include <map>
#include <set>

namespace belay::postgres {

struct Column
{
    QString name;
    QString type;
    bool notNull = false;
    bool computed = false; ///< GENERATED ALWAYS AS (…)
    QStringList inputs;    ///< The columns that a computed one is made from.
    bool identity = false;
    bool readable = false; ///< By the role.
    bool hidden = false;
};

struct ForeignKey
{
    Oid parent = 0;
    QStringList from;
    QStringList to;
    bool followsDelete = false; ///< CASCADE, SET NULL or SET DEFAULT.
    bool followsUpdate = false;
};

/// A table or a view of the user's. A partitioned table stands for all of its partitions.
struct Table
{
    enum class Kind { Ordinary, Partitioned, Foreign, View };

    Oid oid = 0;
    QString name; ///< In the ontology: "SCHEMA.TABLE" unless the search path finds it.
    QString schemaName;
    QString ownName;
    Kind kind = Kind::Ordinary;
    bool hasRules = false; ///< As every view has.
    QStringList rights;    ///< Which of SELECT, INSERT, UPDATE and DELETE the role has.
    std::vector<Column> columns;
    QStringList key;
    std::vector<ForeignKey> foreignKeys;
    std::set<QStringList> referencedColumns; ///< Each list that a foreign key refers to.
    std::set<Oid> relatives;                 ///< Its parents and children by INHERITS.

    /// Qualified and quoted.
    [[nodiscard]] QString sql() const { return quoted(schemaName) + '.' + quoted(ownName); }
    /// For a FROM clause: with its partitions, but without the tables that inherit from it.
    [[nodiscard]] QString ownRows() const { return kind == Kind::Ordinary ? "ONLY " + sql() : sql(); }
    [[nodiscard]] const Column* column(const QString& columnName) const;
    [[nodiscard]] QStringList columnNames() const;
    [[nodiscard]] QStringList hiddenColumns() const;
};

/// What a view reads.
struct ViewInputs
{
    std::set<std::pair<Oid, QString>> columns; ///< With an empty name where it needs none in particular.
    bool takesWholeRows = false;
    bool callsRoutines = false; ///< Functions in SQL or a procedural language, which might read anything.
};

/// What is the user's in a database. The catalogs, extensions' relations, the receipts and views over any of these
/// are left out.
struct Schema
{
    std::map<Oid, Table> tables;
    std::map<Oid, ViewInputs> views;
    QString role;
    QString searchPath;

    [[nodiscard]] const Table* find(Oid oid) const;
    /// By its name in the ontology.
    [[nodiscard]] const Table* named(const QString& name) const;
    /// By its names in SQL. With no `schemaName`, the search path decides.
    [[nodiscard]] const Table* find(const QString& schemaName, const QString& ownName) const;
    [[nodiscard]] QStringList hiddenColumns() const;
};

/// With nothing hidden yet.
Schema readSchema(Connection& connection);

/// Only what the role may read.
Ontology ontologyOf(const Schema& schema);

} // namespace belay::postgres
