#include "app/sources/relational/tokens.h"

#include "app/sources/relational/failure.h"

#include <algorithm>
#include <optional>

namespace belay::relational {
namespace {

bool isDigit(QChar letter)
{
    return letter >= '0' && letter <= '9';
}

bool isNameLetter(QChar letter)
{
    return letter.unicode() >= 0x80 || letter.isLetterOrNumber() || letter == '_' || letter == '$';
}

qsizetype after(const QString& sql, QStringView closer, qsizetype from)
{
    const qsizetype found = sql.indexOf(closer, from);
    return found < 0 ? sql.size() : found + closer.size();
}

qsizetype pastNestedComment(const QString& sql, qsizetype at)
{
    int depth = 0;
    do {
        const QStringView pair = QStringView(sql).mid(at, 2);
        const int step = pair == u"/*" ? 1 : pair == u"*/" ? -1 : 0;
        depth += step;
        at += step == 0 ? 1 : 2;
    } while (depth > 0 && at < sql.size());
    return at;
}

/// Past the white space or comment at `at`, if there is one.
qsizetype pastBlank(const QString& sql, qsizetype at, Lexicon lexicon)
{
    const QStringView pair = QStringView(sql).mid(at, 2);
    if (pair[0] == '-' && pair == u"--") {
        while (at < sql.size() && sql[at] != '\n' && (sql[at] != '\r' || lexicon == Lexicon::Sqlite))
            ++at;
        return at;
    }
    if (pair[0] == '/' && pair == u"/*")
        return lexicon == Lexicon::Postgres ? pastNestedComment(sql, at) : after(sql, u"*/", at + 2);
    return pair[0] == ' ' || (pair[0] >= '\t' && pair[0] <= '\r') || pair[0] == QChar::ByteOrderMark ? at + 1 : at;
}

/// `open` is where the quote is, which a letter may precede.
Token quotedToken(const QString& sql, qsizetype start, qsizetype open, Token::Kind kind, bool hasEscapes = false)
{
    const QChar closer = sql[open] == '[' ? ']' : sql[open];
    QString text;
    qsizetype copied = open + 1;
    qsizetype at = copied;
    for (; at < sql.size(); ++at) {
        const bool isDoubled = closer != ']' && sql[at] == closer && at + 1 < sql.size() && sql[at + 1] == closer;
        if (isDoubled || (hasEscapes && sql[at] == '\\' && at + 1 < sql.size())) {
            text += sql.mid(copied, at - copied);
            copied = ++at;
        } else if (sql[at] == closer) {
            break;
        }
    }
    text += sql.mid(copied, at - copied);
    return {kind, text, {}, start, std::min(at + 1, sql.size())};
}

/// What only PostgreSQL has: $tag$strings$tag$, E'strings', $1, and colons that start no parameter.
std::optional<Token> postgresToken(const QString& sql, qsizetype start, QChar second)
{
    if (sql[start].toLower() == 'e' && second == '\'')
        return quotedToken(sql, start, start + 1, Token::Kind::String, true);
    if (sql[start] == ':' && (isDigit(second) || !isNameLetter(second))) {
        const qsizetype length = second == ':' || second == '=' ? 2 : 1;
        return Token{Token::Kind::Symbol, sql.mid(start, length), {}, start, start + length};
    }
    if (sql[start] != '$')
        return std::nullopt;
    qsizetype end = start + 1;
    while (end < sql.size() && sql[end] != '$' && isNameLetter(sql[end]))
        ++end;
    if (isDigit(second) || end == sql.size() || sql[end] != '$')
        return Token{Token::Kind::Parameter, sql.mid(start, end - start), {}, start, end};
    const QString tag = sql.mid(start, ++end - start);
    const qsizetype past = after(sql, tag, end);
    return Token{Token::Kind::String, sql.mid(end, past - end - tag.size()), {}, start, past};
}

Token tokenAt(const QString& sql, qsizetype start, Lexicon lexicon)
{
    const QChar first = sql[start];
    const QChar second = start + 1 < sql.size() ? sql[start + 1] : QChar();
    if (std::optional<Token> own = lexicon == Lexicon::Postgres ? postgresToken(sql, start, second) : std::nullopt)
        return *std::move(own);
    if (first == '\'')
        return quotedToken(sql, start, start, Token::Kind::String);
    if (first == '"' || (lexicon == Lexicon::Sqlite && (first == '`' || first == '[')))
        return quotedToken(sql, start, start, Token::Kind::QuotedName);
    if (first.toLower() == 'x' && second == '\'')
        return quotedToken(sql, start, start + 1, Token::Kind::Blob);

    // These are most of a long list's tokens, and need no memory of their own.
    constexpr QStringView punctuation(u"(),");
    if (const qsizetype found = punctuation.indexOf(first); found >= 0)
        return {Token::Kind::Symbol, QString::fromRawData(punctuation.data() + found, 1), {}, start, start + 1};

    Token::Kind kind = Token::Kind::Symbol;
    if (isDigit(first) || (first == '.' && isDigit(second)))
        kind = Token::Kind::Number;
    else if (first == ':')
        kind = Token::Kind::Parameter;
    else if (isNameLetter(first))
        kind = Token::Kind::Word;
    qsizetype end = start + 1;
    while (kind != Token::Kind::Symbol && end < sql.size()
           && (isNameLetter(sql[end]) || (kind == Token::Kind::Number && sql[end] == '.')))
        ++end;
    return {kind, sql.mid(start, end - start), {}, start, end};
}

} // namespace

QString folded(QString name)
{
    const auto isCapital = [](QChar letter) { return letter >= 'A' && letter <= 'Z'; };
    // Walking it to write would copy it.
    if (std::none_of(name.cbegin(), name.cend(), isCapital))
        return name;
    for (QChar& letter : name) {
        if (isCapital(letter))
            letter = letter.toLower();
    }
    return name;
}

std::vector<Token> tokenize(const QString& sql, Lexicon lexicon)
{
    constexpr std::size_t mostTokens = 500'000;
    std::vector<Token> tokens;
    for (qsizetype at = 0; at < sql.size();) {
        if (const qsizetype next = pastBlank(sql, at, lexicon); next != at) {
            at = next;
            continue;
        }
        if (tokens.size() == mostTokens)
            fail(ErrorCode::LimitExceeded, "The SQL has more than the limit of 500,000 words and signs. Split it.");
        Token& token = tokens.emplace_back(tokenAt(sql, at, lexicon));
        token.name = folded(token.text);
        at = token.end;
    }
    return tokens;
}

Tokens between(Tokens tokens, std::size_t start, std::size_t end)
{
    return start < end ? tokens.subspan(start, end - start) : Tokens();
}

bool isAt(Tokens tokens, std::size_t index, Words words)
{
    return index < tokens.size()
        && std::any_of(words.begin(), words.end(), [&](const char* word) { return tokens[index].is(word); });
}

std::size_t findWord(Tokens tokens, Words words, std::size_t from)
{
    int depth = 0;
    for (std::size_t index = from; index < tokens.size(); ++index) {
        const bool inOperator = tokens[index].is("from") && isAt(tokens, index - 1, {"distinct"});
        if (depth == 0 && !inOperator && isAt(tokens, index, words))
            return index;
        if (isAt(tokens, index, {"(", "["}))
            ++depth;
        else if (isAt(tokens, index, {")", "]"}))
            --depth;
    }
    return tokens.size();
}

std::vector<Tokens> split(Tokens tokens, Words separators)
{
    std::vector<Tokens> parts;
    for (std::size_t start = 0; start < tokens.size();) {
        const std::size_t end = findWord(tokens, separators, start);
        parts.push_back(tokens.subspan(start, end - start));
        start = end + 1;
    }
    return parts;
}

Tokens enclosed(Tokens tokens, std::size_t open)
{
    if (open >= tokens.size())
        return {};
    return tokens.subspan(open + 1, findWord(tokens, {")"}, open + 1) - open - 1);
}

bool mentions(Tokens tokens, const QString& name)
{
    const QString wanted = folded(name);
    return std::any_of(tokens.begin(), tokens.end(), [&wanted](const Token& token) {
        return (token.isName() || token.kind == Token::Kind::String) && token.name == wanted;
    });
}

bool usesAny(Tokens tokens, const std::set<QString>& parameters)
{
    return std::any_of(tokens.begin(), tokens.end(), [&parameters](const Token& token) {
        return token.kind == Token::Kind::Parameter && parameters.contains(token.text.mid(1));
    });
}

bool isStar(Tokens tokens, std::size_t index)
{
    return isAt(tokens, index, {"*"}) && isAt(tokens, index - 1, {"select", "distinct", "all", "returning", ",", "."});
}

std::set<QString> callsIn(Tokens tokens)
{
    std::set<QString> calls;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        if (tokens[at].is("(") && tokens[at - 1].isName())
            calls.insert(tokens[at - 1].name);
    }
    return calls;
}

} // namespace belay::relational
