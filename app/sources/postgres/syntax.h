#pragma once

/// SQL as PostgreSQL's own scanner and parser see it.

#include "models/domain/json.h"

#include <QStringList>

#include <functional>
#include <span>

namespace belay::postgres {

struct Token
{
    enum class Kind { Name, QuotedName, Keyword, Constant, Parameter, Symbol };

    Kind kind = Kind::Symbol;
    QString text;        ///< A name without its quotes, or else in lower case.
    qsizetype start = 0; ///< In bytes.
    qsizetype end = 0;

    /// Whether it is this keyword, in lower case, or this symbol.
    [[nodiscard]] bool is(const char* word) const { return kind != Kind::QuotedName && text == QLatin1String(word); }
    [[nodiscard]] bool isWord() const
    {
        return kind == Kind::Name || kind == Kind::QuotedName || kind == Kind::Keyword;
    }
};

using Tokens = std::span<const Token>;

/// Leaves out comments.
Result<std::vector<Token>> tokenize(const QByteArray& sql);

/// A list of trees such as {"SelectStmt": {…}}, one for each statement.
Result<Json> parseStatements(const QByteArray& sql);

/// The tree of one expression; null if it is none.
Json parseExpression(const QString& sql);

/// Calls `visit` with the name and the value of every member, at any depth. False skips what is inside that one.
void walk(const Json& tree, const std::function<bool(const std::string& key, const Json& node)>& visit);

/// The parts of a dotted name, with "*" for a star.
QStringList namePartsOf(const Json& list);

/// The member at the end of a path of keys, or null.
const Json& memberAt(const Json& tree, std::initializer_list<const char*> path);

} // namespace belay::postgres
