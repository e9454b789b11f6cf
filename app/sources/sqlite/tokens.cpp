#include "app/sources/sqlite/tokens.h"

#include "app/sources/sqlite/database.h"

#include <algorithm>

namespace belay::sqlite {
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

/// Past the white space or comment at `at`, if there is one.
qsizetype pastBlank(const QString& sql, qsizetype at)
{
    const QStringView rest = QStringView(sql).mid(at);
    if (rest.startsWith(u"--"))
        return after(sql, u"\n", at);
    if (rest.startsWith(u"/*"))
        return after(sql, u"*/", at + 2);
    return QStringView(u" \t\n\v\f\r\uFEFF").contains(rest.front()) ? at + 1 : at;
}

Token quotedToken(const QString& sql, qsizetype start, Token::Kind kind)
{
    const bool bracketed = sql[start] == '[';
    const QString closer = bracketed ? QString("]") : QString(sql[start]);
    qsizetype end = after(sql, closer, start + 1);
    while (!bracketed && end < sql.size() && sql[end] == closer[0])
        end = after(sql, closer, end + 1);
    return {kind, sql.mid(start + 1, end - start - 2).replace(closer + closer, closer), {}, start, end};
}

Token tokenAt(const QString& sql, qsizetype start)
{
    const QChar first = sql[start];
    const QChar second = start + 1 < sql.size() ? sql[start + 1] : QChar();
    if (first == '\'')
        return quotedToken(sql, start, Token::Kind::String);
    if (first == '"' || first == '`' || first == '[')
        return quotedToken(sql, start, Token::Kind::QuotedName);
    if ((first == 'x' || first == 'X') && second == '\'')
        return quotedToken(sql, start + 1, Token::Kind::Blob);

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

bool Token::is(const char* word) const
{
    return (kind == Kind::Word || kind == Kind::Symbol) && name == QLatin1String(word);
}

std::vector<Token> tokenize(const QString& sql)
{
    std::vector<Token> tokens;
    for (qsizetype at = 0; at < sql.size();) {
        if (const qsizetype next = pastBlank(sql, at); next != at) {
            at = next;
            continue;
        }
        Token& token = tokens.emplace_back(tokenAt(sql, at));
        token.name = folded(token.text);
        at = token.end;
    }
    return tokens;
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
        if (tokens[index].is("("))
            ++depth;
        else if (tokens[index].is(")"))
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

QString withStrictNames(const QString& sql)
{
    QString strict;
    qsizetype copied = 0;
    for (const Token& token : tokenize(sql)) {
        if (token.kind != Token::Kind::QuotedName)
            continue;
        strict += sql.mid(copied, token.start - copied) + ' ' + quoted(token.text) + ' ';
        copied = token.end;
    }
    return strict + sql.mid(copied);
}

} // namespace belay::sqlite
