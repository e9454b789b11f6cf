#include "app/sources/postgres/syntax.h"

#include <QScopeGuard>
#include <pg_query.h>
#include <pg_query/pg_query.pb-c.h>

#include <algorithm>

namespace belay::postgres {
namespace {

/// libpg_query writes its tree by recursion without a limit, so a deeper one could overflow the stack.
constexpr qsizetype mostLevels = 5000;
constexpr int deepestTree = 1000;

Error tooDeep()
{
    return {ErrorCode::LimitExceeded, "The statement is nested too deeply. Split it, or use IN or VALUES for a list."};
}

Error syntaxError(const PgQueryError& error)
{
    return {ErrorCode::Invalid, QString("PostgreSQL says: %1.").arg(QString::fromUtf8(error.message).left(300))};
}

Token tokenOf(const PgQuery__ScanToken& scanned, const QByteArray& sql)
{
    Token token{.start = scanned.start, .end = std::max(scanned.start, scanned.end)};
    const QByteArray text = sql.mid(token.start, token.end - token.start);
    token.text = QString::fromUtf8(text.toLower());
    switch (scanned.token) {
    case PG_QUERY__TOKEN__IDENT:
        token.kind = text.startsWith('"') ? Token::Kind::QuotedName : Token::Kind::Name;
        if (token.kind == Token::Kind::QuotedName)
            token.text = exactText(text.mid(1, text.size() - 2)).replace(R"("")", R"(")");
        break;
    case PG_QUERY__TOKEN__ICONST:
    case PG_QUERY__TOKEN__FCONST:
    case PG_QUERY__TOKEN__SCONST:
        token.kind = Token::Kind::Constant;
        break;
    case PG_QUERY__TOKEN__PARAM:
        token.kind = Token::Kind::Parameter;
        break;
    default:
        if (scanned.keyword_kind != PG_QUERY__KEYWORD_KIND__NO_KEYWORD)
            token.kind = Token::Kind::Keyword;
    }
    return token;
}

/// An upper bound on the depth of the tree. Each operator or keyword may add a level, but a list adds none.
qsizetype levelsIn(Tokens tokens)
{
    struct Group
    {
        qsizetype chained = 0; ///< Set operations, whose operands have commas of their own.
        qsizetype operators = 0;
        qsizetype inner = 0;
        qsizetype deepestItem = 0;

        [[nodiscard]] qsizetype levels() const { return 1 + chained + std::max(deepestItem, operators + inner); }
    };
    std::vector<Group> open(1);
    const auto close = [&open] {
        const qsizetype levels = open.back().levels();
        open.pop_back();
        open.back().inner = std::max(open.back().inner, levels);
        ++open.back().operators;
    };
    for (const Token& token : tokens) {
        Group& group = open.back();
        if (token.is("(") || token.is("["))
            open.emplace_back();
        else if ((token.is(")") || token.is("]")) && open.size() > 1)
            close();
        else if (token.is(","))
            group = {.chained = group.chained,
                     .deepestItem = std::max(group.deepestItem, group.operators + group.inner)};
        else if (token.is("union") || token.is("intersect") || token.is("except"))
            ++group.chained;
        else if (token.kind == Token::Kind::Keyword || token.kind == Token::Kind::Symbol)
            ++group.operators;
    }
    while (open.size() > 1)
        close();
    return open.front().levels();
}

} // namespace

Result<std::vector<Token>> tokenize(const QByteArray& sql)
{
    const PgQueryScanResult result = pg_query_scan(sql.constData());
    const auto freeResult = qScopeGuard([&result] { pg_query_free_scan_result(result); });
    if (result.error)
        return syntaxError(*result.error);
    PgQuery__ScanResult* scan =
        pg_query__scan_result__unpack(nullptr, result.pbuf.len, reinterpret_cast<const uint8_t*>(result.pbuf.data));
    const auto freeScan = qScopeGuard([scan] { pg_query__scan_result__free_unpacked(scan, nullptr); });

    std::vector<Token> tokens;
    for (const PgQuery__ScanToken* token : std::span(scan->tokens, scan->n_tokens)) {
        if (token->token != PG_QUERY__TOKEN__SQL_COMMENT && token->token != PG_QUERY__TOKEN__C_COMMENT)
            tokens.push_back(tokenOf(*token, sql));
    }
    return tokens;
}

Result<Json> parseStatements(const QByteArray& sql)
{
    const Result<std::vector<Token>> tokens = tokenize(sql);
    if (!tokens)
        return tokens.error();
    if (levelsIn(*tokens) > mostLevels)
        return tooDeep();

    const PgQueryParseResult result = pg_query_parse(sql.constData());
    const auto freeResult = qScopeGuard([&result] { pg_query_free_parse_result(result); });
    if (result.error)
        return syntaxError(*result.error);
    Result<Json> tree = parseJson(result.parse_tree, deepestTree);
    if (!tree)
        return tooDeep();
    Json statements = Json::array();
    for (Json& statement : (*tree)["stmts"])
        statements.push_back(std::move(statement["stmt"]));
    return statements;
}

Json parseExpression(const QString& sql)
{
    const Result<Json> statements = parseStatements("SELECT " + sql.toUtf8());
    if (!statements || statements->size() != 1)
        return {};
    const Json& targets = memberAt(statements->front(), {"SelectStmt", "targetList"});
    return targets.size() == 1 ? memberAt(targets.front(), {"ResTarget", "val"}) : Json();
}

void walk(const Json& tree, const std::function<bool(const std::string& key, const Json& node)>& visit)
{
    if (!tree.is_structured())
        return;
    for (auto item = tree.begin(); item != tree.end(); ++item) {
        if (tree.is_array() || visit(item.key(), *item))
            walk(*item, visit);
    }
}

QStringList namePartsOf(const Json& list)
{
    QStringList parts;
    for (const Json& part : list)
        parts << (part.contains("A_Star") ? "*" : stringIn(memberAt(part, {"String", "sval"})));
    return parts;
}

const Json& memberAt(const Json& tree, std::initializer_list<const char*> path)
{
    const Json* node = &tree;
    for (const char* key : path)
        node = &member(*node, key);
    return *node;
}

} // namespace belay::postgres
