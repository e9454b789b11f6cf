#pragma once

/// SQL as tokens, for the few facts that SQLite has no call for. It only sees text that SQLite has accepted.

#include <QString>

#include <initializer_list>
#include <span>
#include <vector>

namespace belay::sqlite {

struct Token
{
    enum class Kind { Word, QuotedName, String, Number, Blob, Parameter, Symbol };

    Kind kind = Kind::Symbol;
    QString text; ///< Without its quotes.
    QString name; ///< `text`, folded.
    qsizetype start = 0;
    qsizetype end = 0;

    /// Whether it is this keyword, in lower case, or this symbol.
    [[nodiscard]] bool is(const char* word) const;
    [[nodiscard]] bool isName() const { return kind == Kind::Word || kind == Kind::QuotedName; }
};

using Tokens = std::span<const Token>;
using Words = std::initializer_list<const char*>;

std::vector<Token> tokenize(const QString& sql);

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

/// The same SQL, in which a double-quoted name that matches no column is an error instead of a string.
QString withStrictNames(const QString& sql);

} // namespace belay::sqlite
