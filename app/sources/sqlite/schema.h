#pragma once

#include "app/sources/relational/layout.h"
#include "app/sources/sqlite/database.h"

namespace belay::sqlite {

inline std::vector<Token> tokensOf(const QString& sql)
{
    return tokenize(sql, Lexicon::Sqlite);
}

/// A table or a view of the user's.
struct Table : Relation
{
    QString sql;
    QStringList checks;
    QStringList keyCollations; ///< Only WITHOUT ROWID.
    bool isVirtual = false;
    bool isFullText = false;
    bool withoutRowid = false;
    bool keyIsRowid = false;
    QString obstacle;                           ///< Why no row of it can be written, if that is so.
    std::map<QString, QString> unknownDefaults; ///< By column: the call in its default that would give NULL.
    QStringList missingParents;                 ///< What its foreign keys name that is no table.

    [[nodiscard]] bool isOrdinary() const { return !isView && !isVirtual; }
    /// The INTEGER PRIMARY KEY, or else a name for the rowid that no column has taken. Empty if there is neither.
    [[nodiscard]] QString rowidName() const;
    /// As SQL names it: in any case, and the INTEGER PRIMARY KEY also as the rowid.
    [[nodiscard]] const Column* columnFor(const QString& columnName) const;
    [[nodiscard]] bool hides(const QString& columnName) const;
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

/// What is the user's in a database. SQLite's own tables, the receipts, the tables behind a virtual table and
/// whatever cannot be opened are left out. Every map is keyed by the folded name.
struct Schema
{
    Layout layout;
    std::map<QString, Table> tables;
    std::map<QString, const Trigger*> triggers;
    std::map<qint64, Tree> trees; ///< By root page.
    std::set<QString> shadowTables;
    qint64 sequenceRoot = 0;                 ///< Of sqlite_sequence.
    std::map<QString, QString> unparsed;     ///< What this SQLite cannot parse, each as in "the view totals".
    std::map<QString, QString> unknownTimes; ///< By trigger or view: the call in it that would give NULL.

    [[nodiscard]] const Table* find(const QString& name) const;
};

/// Equal for two databases exactly when their schemas are.
QByteArray schemaDigest(Database& database);

/// With nothing hidden yet.
void readSchema(Database& database, Schema& schema);

} // namespace belay::sqlite
