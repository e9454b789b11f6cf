#pragma once

/// SQL as tokens, for the facts that a database has no call for.

#include <QString>

#include <initializer_list>
#include <set>
#include <span>
#include <vector>

namespace belay::relational {

/// Whose rules say where a name, a string or a comment ends.
enum class Lexicon { Sqlite, Postgres };

/// A name as both databases fold it, which ignores the case of ASCII letters only.
QString folded(QString name);

struct Token
{
    enum class Kind { Word, QuotedName, String, Number, Blob, Parameter, Symbol };

    Kind kind = Kind::Symbol;
    QString text; ///< Without its quotes.
    QString name; ///< `text`, folded.
    qsizetype start = 0;
    qsizetype end = 0;

    /// Whether it is this keyword, in lower case, or this symbol.
    [[nodiscard]] bool is(const char* word) const
    {
        return (kind == Kind::Word || kind == Kind::Symbol) && !name.isEmpty() && name.front() == word[0]
            && name == QLatin1String(word);
    }
    [[nodiscard]] bool isName() const { return kind == Kind::Word || kind == Kind::QuotedName; }
};

using Tokens = std::span<const Token>;
using Words = std::initializer_list<const char*>;

/// Leaves out comments. Fails past a number of tokens that no parser should be handed.
std::vector<Token> tokenize(const QString& sql, Lexicon lexicon);

Tokens between(Tokens tokens, std::size_t start, std::size_t end);

/// Whether there is a token at `index`, and it is one of `words`.
bool isAt(Tokens tokens, std::size_t index, Words words);

/// The first of `words` outside parentheses, at or after `from`; the size if there is none.
std::size_t findWord(Tokens tokens, Words words, std::size_t from = 0);

/// The parts between the `separators` that are outside parentheses.
std::vector<Tokens> split(Tokens tokens, Words separators);

/// What is between the parenthesis at `open` and its partner.
Tokens enclosed(Tokens tokens, std::size_t open);

/// Whether any token could be this name. SQLite takes a string for a name in many places.
bool mentions(Tokens tokens, const QString& name);

/// Whether one of these parameters is among the tokens. They are named without their first sign.
bool usesAny(Tokens tokens, const std::set<QString>& parameters);

/// Whether the token at `index` is the star of `SELECT *` or `t.*`, and no product or `count(*)`.
bool isStar(Tokens tokens, std::size_t index);

/// The names that are followed by a parenthesis.
std::set<QString> callsIn(Tokens tokens);

} // namespace belay::relational
