#include "app/sources/sqlite/comments.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::sqlite {
namespace {

struct SqlComment
{
    QString text;
    qsizetype start = 0;
    qsizetype lineStart = 0;
    qsizetype lineEnd = 0;
    bool followsCode = false; ///< On its line.
};

std::vector<SqlComment> commentsBetween(Tokens tokens, const QString& sql)
{
    static const QRegularExpression comment(R"((?|--+([^\n]*)|/\*+((?s:.*?))\*+/))");
    std::vector<SqlComment> comments;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        const qsizetype gap = tokens[at - 1].end;
        if (tokens[at].start - gap < 3)
            continue;
        const QString blank = sql.mid(gap, tokens[at].start - gap);
        for (auto matches = comment.globalMatch(blank); matches.hasNext();) {
            const QRegularExpressionMatch match = matches.next();
            const qsizetype start = gap + match.capturedStart();
            const qsizetype lineStart = sql.lastIndexOf('\n', start) + 1;
            const qsizetype lineEnd = sql.indexOf('\n', start);
            comments.push_back({match.captured(1).simplified(), start, lineStart, lineEnd < 0 ? sql.size() : lineEnd,
                                lineStart < gap});
        }
    }
    return comments;
}

void addSentence(QString& comment, const QString& text)
{
    comment = (comment + ' ' + text).trimmed();
}

/// `definitions` are the table's columns in their order, and then its constraints.
void giveToColumn(const SqlComment& comment, const std::vector<Tokens>& definitions, Table& table)
{
    const auto hasBegun = [&comment](Tokens definition) { return definition.front().start < comment.start; };
    const auto begun = static_cast<std::size_t>(std::ranges::count_if(definitions, hasBegun));
    const bool isInside = begun > 0 && comment.start < definitions[begun - 1].back().end;
    const bool isOwn = isInside || comment.followsCode;
    const std::size_t place = isOwn && begun > 0 ? begun - 1 : begun;
    for (std::size_t other = 0; other < std::min(table.columns.size(), definitions.size()); ++other) {
        const bool sharesLine =
            definitions[other].front().start < comment.lineEnd && definitions[other].back().end > comment.lineStart;
        if (table.columns[other].hidden && (sharesLine || (!isOwn && other + 1 == place)))
            return;
    }
    if (place < table.columns.size())
        addSentence(table.columns[place].comment, comment.text);
}

} // namespace

void readComments(Table& table)
{
    if (table.isVirtual || !(table.sql.contains("--") || table.sql.contains("/*")))
        return;
    const std::vector<Token> tokens = tokensOf(table.sql);
    const std::size_t opening = table.isView ? findWord(tokens, {"as"}) : findWord(tokens, {"("});
    if (opening + 1 >= tokens.size())
        return;
    const std::vector<Tokens> definitions =
        table.isView ? std::vector<Tokens>() : split(enclosed(tokens, opening), {","});
    const Token& first = tokens[opening + 1];
    for (const SqlComment& comment : commentsBetween(tokens, table.sql)) {
        const bool endsHeading = comment.followsCode && comment.start < first.start && comment.lineEnd < first.start;
        if (comment.start < (table.isView ? first.start : tokens[opening].start) || endsHeading)
            addSentence(table.comment, comment.text);
        else if (!table.isView)
            giveToColumn(comment, definitions, table);
    }
}

} // namespace belay::sqlite
