#pragma once

/// A database's schema, as far as it is the same for every kind of database.

#include "app/sources/relational/tokens.h"
#include "models/records/ontology.h"
#include "models/records/row_change.h"

#include <map>

namespace belay::relational {

struct Column
{
    QString name;
    QString type;
    QString defaultSql; ///< Where the database keeps it as text.
    bool notNull = false;
    bool computed = false; ///< GENERATED ALWAYS AS (…)
    bool stored = true;    ///< False for a computed column that is VIRTUAL.
    QStringList inputs;    ///< The columns that a computed one is made from.
    bool numbered = false; ///< The database gives it a new id in each new row.
    bool readable = true;  ///< By the role.
    bool hidden = false;
    /// The writes in which a constraint or a trigger compares it with a hidden value, which trials would give away.
    std::set<RowOperation> probesHidden;
    QString comment; ///< It may speak of hidden columns.
    QStringList enumLabels;
    QString baseType; ///< If `type` is a domain.
};

struct ForeignKey
{
    QString parent;
    QStringList from;
    QStringList to;
    bool followsDelete = false; ///< CASCADE, SET NULL or SET DEFAULT.
    bool followsUpdate = false;
};

/// A table or a view. A driver derives its own from it.
struct Relation
{
    QString name; ///< In the ontology.
    QString schemaName;
    QString ownName;
    bool isView = false;
    bool isListed = true; ///< False for what only triggers may write, such as an extension's table.
    std::vector<Column> columns;
    QStringList key;
    bool placeIsKey = false; ///< It has no key, but each row keeps a place that means something, as in a search index.
    std::vector<ForeignKey> foreignKeys;
    std::vector<ForeignKey> partitionKeys; ///< Those that only its partitions declare. They serve for naming rows.
    QStringList uniqueColumns;             ///< Each that is part of a unique key.
    QStringList conditions;                ///< The SQL of its checks, and of its unique indexes that have expressions.
    QString comment;
    bool isStored = false; ///< Neither a view, nor a table whose rows come from elsewhere.
    bool isPlain = false;  ///< Only its keys, foreign keys and triggers can refuse values that a row has held before.

    [[nodiscard]] const Column* column(const QString& columnName) const;
    /// As SQL names it, in any case.
    [[nodiscard]] const Column* columnCalled(const QString& columnName) const;
    [[nodiscard]] QStringList columnNames() const;
    [[nodiscard]] QStringList hiddenColumns() const;
    [[nodiscard]] bool hidesAny() const;
    [[nodiscard]] bool isHidden(const QString& columnName) const;
    [[nodiscard]] bool isReference(const QString& columnName) const;
    /// Whether one of `entries`, each "Table.Column" as belay.json has them, names this column.
    [[nodiscard]] bool isAmong(const QStringList& entries, const QString& columnName) const;
};

/// A trigger or a rule.
struct Trigger
{
    QString name;
    QString table;
    std::set<RowOperation> events;
    std::vector<Token> code; ///< Its whole definition.
};

/// A function or a procedure of the user's, or of an extension.
struct Routine
{
    QString name;
    QStringList parameters;
    std::vector<Token> code;
    bool isOpaque = false; ///< In a language other than SQL, so `code` is at best a list of words.
    bool isVolatile = false;
    bool leavesTransaction = false; ///< What it does outlasts a rollback.
};

/// It points into the driver's schema, which therefore must not move.
struct Layout
{
    Layout() = default;
    ~Layout() = default;
    Q_DISABLE_COPY_MOVE(Layout)

    Lexicon lexicon = Lexicon::Sqlite;
    std::map<QString, Relation*> relations;
    std::multimap<QString, Trigger> triggers; ///< By table.
    std::multimap<QString, Routine> routines; ///< By folded name.

    void add(Relation& relation);
    void remove(const Relation& relation);

    /// By its name in the ontology. Null if there is none.
    [[nodiscard]] const Relation* relation(const QString& name) const;
    /// Every one that the name at `index` could mean, with the schema's name before it if there is one.
    [[nodiscard]] std::vector<const Relation*> relationsAt(Tokens tokens, std::size_t index) const;
    [[nodiscard]] std::vector<const Trigger*> triggersOn(const Relation& relation) const;
    [[nodiscard]] std::vector<const Routine*> routinesCalled(const QString& name) const;
    /// The names of the tables' hidden columns, for keeping them out of messages.
    [[nodiscard]] QStringList hiddenNames() const;

private:
    std::multimap<QString, const Relation*> m_byOwnName;
};

/// Only what a model may see.
Ontology ontologyOf(const Layout& layout);

} // namespace belay::relational
