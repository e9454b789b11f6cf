#pragma once

#include "app/sources/postgres/connection.h"
#include "app/sources/relational/layout.h"
#include "models/base/sql_text.h"

namespace belay::postgres {

/// What a view reads.
struct ViewInputs
{
    std::set<std::pair<Oid, QString>> columns; ///< With an empty name where it needs none in particular.
    bool takesWholeRows = false;
};

/// A table or a view. A partitioned table stands for all of its partitions.
struct Table : Relation
{
    enum class Kind { Ordinary, Partitioned, Foreign, View };

    Oid oid = 0;
    Kind kind = Kind::Ordinary;
    bool hasRules = false;   ///< As every view has.
    bool isFiltered = false; ///< By row-level security, for the role.
    bool isInUsableSchema = true;
    QStringList rights;    ///< Which of SELECT, INSERT, UPDATE and DELETE the role has.
    std::set<Oid> parents; ///< By INHERITS.
    std::set<Oid> children;
    std::set<Oid> followers;             ///< The tables that a foreign key changes along with this one.
    std::set<QStringList> cascadingKeys; ///< The columns of each foreign key by which its rows are deleted.
    std::vector<ForeignKey> tracedKeys;  ///< Those that change its rows, and that a plain `=` can follow.
    std::set<QString> calls;             ///< The routines that its query, checks and policies call.
    ViewInputs inputs;

    /// Qualified and quoted.
    [[nodiscard]] QString sql() const { return sqlName(schemaName) + '.' + sqlName(ownName); }
    /// For a FROM clause: with its partitions, but without the tables that inherit from it.
    [[nodiscard]] QString ownRows() const { return kind == Kind::Ordinary ? "ONLY " + sql() : sql(); }
};

struct Sequence
{
    Oid oid = 0;
    QString name;
    qint64 start = 1;
    qint64 step = 1;
    qint64 cache = 1;
    std::optional<qint64> end; ///< Empty if it starts again.
};

/// What is known of all the functions of one name, the built-in ones too.
struct Function
{
    bool varies = false;        ///< It is not IMMUTABLE.
    bool isBarred = false;      ///< Compiled code that can act, or read what its statement does not name.
    bool takesOneValue = false; ///< So `x.f` calls it.
    bool takesText = false;
};

/// A database as one role sees it. The catalogs, the receipts, Belay's store and views over these are left out.
struct Schema : Layout
{
    using Name = std::pair<QString, QString>; ///< A schema's, which is empty for the search path, and an object's.

    std::map<Oid, Table> tables;
    std::map<Name, Oid> oids; ///< Of every relation that a statement could name.
    std::map<Oid, Sequence> sequences;
    std::map<QString, Function> functions;
    QString role;
    QString searchPath;
    bool holdsStore = false; ///< One of Belay's, of any workspace.

    [[nodiscard]] const Table* find(Oid oid) const;
    [[nodiscard]] const Table* find(const Name& name) const;
    /// By its name in the ontology.
    [[nodiscard]] const Table* named(const QString& name) const { return static_cast<const Table*>(relation(name)); }
    /// The table itself, and for a view all that it reads, at any depth.
    [[nodiscard]] std::set<const Table*> withInputs(const Table& table) const;
};

/// With nothing hidden yet.
void readSchema(Connection& connection, Schema& schema);

[[noreturn]] void refuseWithoutGrant(const QStringList& rights, const Table& table, const Schema& schema);

/// Fails, naming the grant, unless the role may make this change and see its rows.
void requireRights(const Table& table, RowOperation operation, const Schema& schema);

} // namespace belay::postgres
