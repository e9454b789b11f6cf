#pragma once

#include "app/sources/postgres/schema.h"

namespace belay::postgres {

/// Where a statement comes from.
enum class Author {
    Agent,
    Configuration,
    Belay ///< Composed from the ontology's names, to compare columns with values.
};

/// A name in a FROM clause or after a verb. It may be a common table expression's, and so of no table.
struct Mention
{
    Schema::Name name;
    const Table* table = nullptr;
    QString alias; ///< Empty if it has none.
    qsizetype location = 0;

    [[nodiscard]] QString label() const { return alias.isEmpty() ? name.second : alias; }
};

/// An INSERT, an UPDATE or a DELETE at any depth, or a branch of an upsert or a MERGE.
struct Target : Mention
{
    RowOperation op = RowOperation::Update;
    QStringList columns; ///< Those that it gives values to.
};

/// One statement from outside, parsed, with $1, $2 and so on in place of its `:name` parameters.
struct Statement
{
    Statement(const QString& text, const Schema& schema, Author writtenBy);

    /// Parses other text with the same parameters in its place.
    void rewrite(const QString& text, const Schema& schema);

    /// `text` is this statement's, or is made from it.
    [[nodiscard]] Command bind(const QString& text, const Json& values) const;
    /// The numbers that stand for these parameters.
    [[nodiscard]] std::set<QString> numbersOf(const std::set<QString>& names) const;

    /// The node inside `tree`.
    [[nodiscard]] const Json& body() const { return tree.front(); }
    /// Whether it is, at its top, an INSERT, an UPDATE or a DELETE.
    [[nodiscard]] bool isPlainWrite() const;

    /// The index of the token at one of the tree's locations.
    [[nodiscard]] std::size_t tokenAt(qsizetype location) const;
    [[nodiscard]] QString textOf(Tokens part) const;

    Author author;
    QString sql;
    std::vector<Token> tokens;
    Json tree; ///< Such as {"UpdateStmt": {…}}.
    std::vector<Mention> reads;
    std::vector<Target> targets; ///< The outermost first.
    std::set<QString> calls;     ///< With those that `(x).f` and `t.f` make when there is no such field.
    bool makesTable = false;
    bool locks = false;

private:
    void takeStock(const Schema& schema);
    void addTargets(const std::string& kind, const Json& node, const Schema& schema);
    void addCalls(const std::string& key, const Json& node, const Schema& schema);

    QStringList m_parameters;
    std::vector<qsizetype> m_locations; ///< Of the tokens.
    std::set<std::size_t> m_untyped;    ///< Those for which PostgreSQL would infer no type.
};

} // namespace belay::postgres
