#include "app/sources/postgres/syntax.h"

#include "app/sources/postgres/errors.h"

#include <QScopeGuard>
#include <pg_query.h>

#include <algorithm>

namespace belay::postgres {
namespace {

/// libpg_query writes its tree by recursion without a limit, so a deeper one could overflow the stack.
constexpr qsizetype mostLevels = 5000;
constexpr int deepestTree = 1000;

[[noreturn]] void refuseDepth()
{
    fail(ErrorCode::LimitExceeded, "The statement is nested too deeply. Split it, or use IN or VALUES for a list.");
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
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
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
        else if (token.kind == Token::Kind::Symbol
                 || (token.kind == Token::Kind::Word && !isAt(tokens, at + 1, {"=", "."})))
            ++group.operators;
    }
    while (open.size() > 1)
        close();
    return open.front().levels();
}

} // namespace

Json parseStatement(const QString& sql, Tokens tokens)
{
    if (levelsIn(tokens) > mostLevels)
        refuseDepth();
    const PgQueryParseResult result = pg_query_parse(sql.toUtf8().constData());
    const auto freeResult = qScopeGuard([&result] { pg_query_free_parse_result(result); });
    if (result.error) {
        fail(ErrorCode::Invalid,
             QString("Belay cannot read the statement: %1. It knows the syntax of PostgreSQL %2, so write anything "
                     "newer in the older way.")
                 .arg(QString::fromUtf8(result.error->message).left(300), PG_MAJORVERSION));
    }
    Result<Json> tree = parseJson(result.parse_tree, deepestTree);
    if (!tree)
        refuseDepth();
    Json& statements = (*tree)["stmts"];
    if (statements.empty())
        fail(ErrorCode::Invalid, "The SQL is empty.");
    if (statements.size() > 1)
        fail(ErrorCode::Refused, severalStatements);
    return std::move(statements[0]["stmt"]);
}

void walk(const Json& tree, const std::function<bool(const std::string& key, const Json& node)>& visit)
{
    if (!tree.is_structured())
        return;
    for (auto item = tree.begin(); item != tree.end(); ++item) {
        if (tree.is_array() || (item.key() != "A_Const" && visit(item.key(), *item)))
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
