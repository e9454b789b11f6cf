#include "models/presentation/sql_layout.h"

#include "models/base/text.h"

#include <algorithm>

namespace belay {
namespace {

bool isAmongWords(const QString& word, std::initializer_list<const char*> words)
{
    return std::ranges::any_of(words, [&word](const char* each) { return word == QLatin1String(each); });
}

class SqlLayout
{
public:
    explicit SqlLayout(const QString& sql) : m_tokens(sqlTokensOf(sql)) { }

    std::vector<SqlToken> run()
    {
        bool isApart = false;
        for (std::size_t index = 0; index < m_tokens.size(); ++index) {
            const SqlToken& token = m_tokens[index];
            if (token.kind == SqlToken::Kind::Space) {
                isApart = true;
                continue;
            }
            const QString word = wordAt(index);
            const int indent = indentBefore(word, index);
            if (!m_out.empty() && (indent >= 0 || m_nextIndent >= 0))
                m_out.push_back({SqlToken::Kind::Space, '\n' + QString(indent >= 0 ? indent : m_nextIndent, ' ')});
            else if (!m_out.empty() && isApart)
                m_out.push_back({SqlToken::Kind::Space, " "});
            isApart = false;
            m_nextIndent = token.text.startsWith(u"--") ? margin() + 2 : -1;
            put(token);
            if (token.kind != SqlToken::Kind::Comment)
                follow(word, index);
        }
        return std::move(m_out);
    }

private:
    /// A statement, or what is between two parentheses.
    struct Level
    {
        bool isQuery = true; ///< Others stay on their line.
        int margin = 0;
        QString clause;
        int cases = 0;
        bool isInBetween = false;
    };

    /// A keyword in lower case, or a symbol. Empty for any other token.
    [[nodiscard]] QString wordAt(std::size_t index) const
    {
        index += index < m_tokens.size() && m_tokens[index].kind == SqlToken::Kind::Space ? 1 : 0;
        const bool counts = index < m_tokens.size()
            && (m_tokens[index].kind == SqlToken::Kind::Keyword || m_tokens[index].kind == SqlToken::Kind::Symbol);
        return counts ? m_tokens[index].text.toLower() : QString();
    }

    [[nodiscard]] int margin() const { return m_levels.back().margin; }

    [[nodiscard]] bool startsClause(const QString& word, std::size_t index) const
    {
        if (word.size() < 2)
            return false;
        if (word == u"from")
            return !isAmongWords(m_previous, {"delete", "distinct"});
        if (word == u"on")
            return wordAt(index + 1) == u"conflict";
        if (isAmongWords(word, {"left", "right", "full", "inner", "cross", "natural", "join"})) {
            return (word == u"join" || wordAt(index + 1) != u"(")
                && !isAmongWords(m_previous, {"left", "right", "full", "inner", "cross", "natural", "outer"});
        }
        if (isAmongWords(word, {"insert", "update", "delete", "values"}))
            return !isAmongWords(m_previous, {"do", "then", "default"});
        return isAmongWords(word,
                            {"select", "set", "where", "group", "having", "order", "limit", "union", "intersect",
                             "except", "returning", "when"});
    }

    /// Negative if the token stays on its line.
    [[nodiscard]] int indentBefore(const QString& word, std::size_t index) const
    {
        const Level& level = m_levels.back();
        if (!level.isQuery || word.isEmpty())
            return -1;
        if (level.cases > 0)
            return word == u"when" || word == u"else" ? margin() + 6 : word == u"end" ? margin() + 4 : -1;
        if (startsClause(word, index))
            return margin();
        const bool isCondition = level.clause == u"where" || level.clause == u"having";
        return isCondition && (word == u"or" || (word == u"and" && !level.isInBetween)) ? margin() + 2 : -1;
    }

    void follow(const QString& word, std::size_t index)
    {
        constexpr int widestMargin = 24;
        Level& level = m_levels.back();
        if (word == u";") {
            m_levels.assign(1, {});
            m_nextIndent = 0;
        } else if (word == u"(") {
            const bool isQuery =
                isAmongWords(wordAt(index + 1), {"select", "with", "values", "insert", "update", "delete"});
            m_levels.push_back({isQuery, std::min(margin() + (isQuery ? 4 : 0), widestMargin)});
        } else if (word == u")" && m_levels.size() > 1) {
            m_levels.pop_back();
        } else if (word == u"case" || (word == u"end" && level.cases > 0)) {
            level.cases += word == u"case" ? 1 : -1;
        } else if (word == u"between" || word == u"and") {
            level.isInBetween = word == u"between";
        } else if (word == u"," && level.isQuery && m_brackets == 0 && isAmongWords(level.clause, {"set", "values"})) {
            m_nextIndent = margin() + static_cast<int>(level.clause.size()) + 1;
        } else if (word == u"[" || word == u"]") {
            m_brackets += word == u"[" ? 1 : -1;
        } else if (level.cases == 0 && startsClause(word, index)) {
            level.clause = word;
        }
        m_previous = word;
    }

    void put(const SqlToken& token)
    {
        if (isPrintableAscii(token.text))
            return m_out.push_back(token);
        const QStringList lines = token.text.split('\n');
        for (qsizetype index = 0; index < lines.size(); ++index) {
            const bool isLast = index + 1 == lines.size();
            const bool isMarked = !isLast && token.kind != SqlToken::Kind::Comment;
            m_out.push_back({token.kind, revealInvisible(lines[index]) + (isMarked ? "↵" : "")});
            if (!isLast)
                m_out.push_back({SqlToken::Kind::Space, "\n"});
        }
    }

    std::vector<SqlToken> m_tokens;
    std::vector<SqlToken> m_out;
    std::vector<Level> m_levels{Level()};
    QString m_previous;
    int m_nextIndent = -1;
    int m_brackets = 0;
};

} // namespace

QString sqlOf(const Action& action)
{
    const Json& sql = member(action.params, "sql");
    if (action.action != "edit_rows" || !traitsOf(action.kind).hasRows)
        return {};
    if (!sql.is_array())
        return stringIn(sql);
    QStringList statements;
    for (const Json& each : sql) {
        const QString text = stringIn(each).trimmed();
        const bool mayHaveComment = text.contains("--") || text.contains("/*");
        const std::vector<SqlToken> tokens = sqlTokensOf(mayHaveComment ? text : QString());
        const bool endsInComment = !tokens.empty() && tokens.back().kind == SqlToken::Kind::Comment;
        statements << text + (endsInComment ? "\n;" : text.endsWith(';') ? "" : ";");
    }
    return statements.join('\n');
}

std::vector<SqlToken> layOutSql(const QString& sql)
{
    return SqlLayout(sql).run();
}

QString laidOutSql(const QString& sql)
{
    QString text;
    for (const SqlToken& token : layOutSql(sql))
        text += token.text;
    return text;
}

} // namespace belay
