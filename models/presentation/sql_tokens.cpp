#include "models/presentation/sql_tokens.h"

#include <QSet>
#include <QStringList>

#include <algorithm>

namespace belay {
namespace {

bool isSqlKeyword(const QString& word)
{
    static const QSet<QString> keywords = [] {
        const QStringList words =
            QString(
                "all and any array as asc begin between by call case cast collate commit conflict cross "
                "current_date current_timestamp default delete desc distinct do else end escape except exists false "
                "filter from full group having ignore ilike in inner insert intersect interval into is join lateral "
                "left like limit matched merge natural not nothing null offset on only or order outer over "
                "partition recursive replace returning right select set then true union update using values when "
                "where with")
                .split(' ');
        return QSet<QString>(words.begin(), words.end());
    }();
    return keywords.contains(word.toLower());
}

class SqlScanner
{
public:
    explicit SqlScanner(const QString& sql) : m_sql(sql) { }

    std::vector<SqlToken> run()
    {
        std::vector<SqlToken> tokens;
        while (m_at < m_sql.size()) {
            const qsizetype start = m_at;
            SqlToken token{scan(), m_sql.mid(start, m_at - start)};
            const bool isQualified = start > 0 && m_sql[start - 1] == '.';
            if (token.kind == SqlToken::Kind::Name && !isQualified && isSqlKeyword(token.text))
                token.kind = SqlToken::Kind::Keyword;
            tokens.push_back(std::move(token));
        }
        return tokens;
    }

private:
    static bool isBlank(QChar letter) { return QStringView(u" \t\r\n").contains(letter); }
    static bool isWordLetter(QChar letter)
    {
        return letter.isLetterOrNumber() || letter == '_' || letter.unicode() > 127;
    }

    [[nodiscard]] QChar peek(qsizetype ahead = 0) const
    {
        return m_at + ahead < m_sql.size() ? m_sql[m_at + ahead] : QChar();
    }

    /// A bracket there opens a subscript or an array. Anywhere else it quotes a name.
    [[nodiscard]] bool followsValue() const
    {
        const QStringView before = QStringView(m_sql).first(m_at);
        return before.endsWith(u"array ", Qt::CaseInsensitive)
            || (m_at > 0 && (isWordLetter(before.back()) || QStringView(u")][\"").contains(before.back())));
    }

    template<class Test>
    void skipWhile(const Test& test)
    {
        while (m_at < m_sql.size() && test(peek()))
            ++m_at;
    }

    void skipPast(const QString& end, qsizetype from)
    {
        const qsizetype found = m_sql.indexOf(end, from);
        m_at = found < 0 ? m_sql.size() : found + end.size();
    }

    void skipQuoted(bool hasEscapes)
    {
        const QChar quote = m_sql[m_at++];
        while (m_at < m_sql.size() && (peek() != quote || peek(1) == quote))
            m_at += peek() == quote || (hasEscapes && peek() == '\\') ? 2 : 1;
        m_at = std::min(m_at + 1, m_sql.size());
    }

    SqlToken::Kind scanAfterDollar()
    {
        const qsizetype start = m_at++;
        skipWhile(isWordLetter);
        if (peek() != '$')
            return SqlToken::Kind::Parameter;
        skipPast(m_sql.mid(start, m_at + 1 - start), m_at + 1);
        return SqlToken::Kind::String;
    }

    SqlToken::Kind scan()
    {
        using enum SqlToken::Kind;
        const QChar first = peek();
        if (isBlank(first)) {
            skipWhile(isBlank);
            return Space;
        }
        if (first == '-' && peek(1) == '-') {
            skipWhile([](QChar letter) { return letter != '\n' && letter != '\r'; });
            return Comment;
        }
        if (first == '/' && peek(1) == '*') {
            skipPast("*/", m_at + 2);
            return Comment;
        }
        if (const bool hasEscapes = first.toLower() == 'e' && peek(1) == '\''; hasEscapes || first == '\'') {
            m_at += hasEscapes ? 1 : 0;
            skipQuoted(hasEscapes);
            return String;
        }
        if (first == '"' || first == '`') {
            skipQuoted(false);
            return Name;
        }
        if (first == '[' && !followsValue()) {
            skipPast("]", m_at);
            return Name;
        }
        if (first == '$')
            return scanAfterDollar();
        if (first.isDigit() || (first == '.' && peek(1).isDigit())) {
            skipWhile([](QChar letter) { return letter == '.' || isWordLetter(letter); });
            return Number;
        }
        const bool isParameter = first == ':' && peek(1).isLetter();
        m_at += first == ':' && peek(1) == ':' ? 2 : 1;
        if (!isParameter && !isWordLetter(first))
            return Symbol;
        skipWhile([](QChar letter) { return letter == '$' || isWordLetter(letter); });
        return isParameter ? Parameter : Name;
    }

    const QString& m_sql;
    qsizetype m_at = 0;
};

} // namespace

std::vector<SqlToken> sqlTokensOf(const QString& sql)
{
    return SqlScanner(sql).run();
}

} // namespace belay
