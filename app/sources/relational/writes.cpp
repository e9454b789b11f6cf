#include "app/sources/relational/writes.h"

#include <algorithm>

namespace belay::relational {
namespace {

/// The tables that the name at `at` could mean. `at` moves past that name and its alias.
std::vector<const Relation*> takeTable(Tokens tokens, std::size_t& at, const Layout& layout)
{
    at += isAt(tokens, at, {"only"}) ? 1 : 0;
    while (isAt(tokens, at + 1, {"."}))
        at += 2;
    std::vector<const Relation*> tables = layout.relationsAt(tokens, at);
    at += isAt(tokens, at + 1, {"as"}) ? 3 : 1;
    return tables;
}

QStringList listedColumns(const Relation& table, Tokens list)
{
    QStringList columns;
    for (const Tokens item : split(list, {","})) {
        if (item.empty())
            continue;
        const Column* column = table.columnCalled(item.front().text);
        columns << (column ? column->name : item.front().text);
    }
    return columns;
}

void assignRow(Write& write, const QStringList& columns, Tokens row, Tokens wholeQuery)
{
    const std::vector<Tokens> items = split(row, {","});
    const bool apart = !items.empty() && std::ssize(items) <= columns.size()
        && std::ranges::none_of(items, [](Tokens item) { return isAt(item, item.size() - 1, {"*"}); });
    write.isLumped = write.isLumped || !apart;
    for (qsizetype at = 0; at < (apart ? std::ssize(items) : columns.size()); ++at)
        write.values[columns[at]].push_back(apart ? items[at].first(findWord(items[at], {"as"})) : wholeQuery);
}

void assignQuery(Write& write, const QStringList& columns, Tokens query)
{
    for (const Tokens arm : split(query, {"union", "intersect", "except"})) {
        std::size_t start = findWord(arm, {"values", "select"});
        if (isAt(arm, start, {"values"})) {
            for (const Tokens row : split(arm.subspan(start + 1), {","}))
                assignRow(write, columns, enclosed(row, 0), query);
            continue;
        }
        start += isAt(arm, start + 1, {"distinct", "all"}) ? 2 : 1;
        const std::size_t end = findWord(arm, {"from", "where", "group", "having", "order", "limit"}, start);
        assignRow(write, columns, between(arm, start, end), query);
    }
}

/// The first of `words` that is outside parentheses and CASE, or the end of the statement.
std::size_t endOfClause(Tokens tokens, Words words, std::size_t at)
{
    int cases = 0;
    for (; at < tokens.size() && !isAt(tokens, at, {";", ")"}); ++at) {
        if (cases == 0 && isAt(tokens, at, words) && !isAt(tokens, at - 1, {"distinct"}))
            break;
        cases += isAt(tokens, at, {"case"}) ? 1 : isAt(tokens, at, {"end"}) && cases > 0 ? -1 : 0;
        if (tokens[at].is("("))
            at = findWord(tokens, {")"}, at + 1);
    }
    return std::min(at, tokens.size());
}

/// The assignments that follow the SET at `set`.
Write updateAt(const Relation& table, Tokens tokens, std::size_t set)
{
    Write write{&table, RowOperation::Update};
    const std::size_t end = endOfClause(tokens, {"from", "where", "returning", "order", "limit", "on", "when"}, set);
    for (const Tokens assignment : split(between(tokens, set + 1, end), {","})) {
        const std::size_t equals = findWord(assignment, {"="});
        const Tokens value = between(assignment, equals + 1, assignment.size());
        if (!isAt(assignment, 0, {"("})) {
            for (const QString& column : listedColumns(table, assignment.first(equals)))
                write.values[column].push_back(value);
        } else {
            const bool isList = isAt(value, 0, {"("}) && !isAt(value, 1, {"select", "with", "values"});
            assignRow(write, listedColumns(table, enclosed(assignment, 0)), isList ? enclosed(value, 0) : Tokens(),
                      value);
        }
    }
    return write;
}

/// The insert whose column list or query starts at `at`.
Write insertAt(const Relation& table, Tokens tokens, std::size_t at)
{
    Write write{&table};
    QStringList columns;
    if (isAt(tokens, at, {"("}) && !isAt(tokens, at + 1, {"select", "with", "values", "table", "("})) {
        const Tokens list = enclosed(tokens, at);
        columns = listedColumns(table, list);
        at += list.size() + 2;
    } else {
        for (const Column& column : table.columns) {
            if (!column.computed)
                columns << column.name;
        }
    }
    at += isAt(tokens, at, {"overriding"}) ? 3 : 0;
    std::size_t end = endOfClause(tokens, {"on", "returning", "when"}, at);
    while (isAt(tokens, end, {"on"}) && !isAt(tokens, end + 1, {"conflict"}))
        end = endOfClause(tokens, {"on", "returning", "when"}, end + 1);
    if (!isAt(tokens, at, {"default"})) {
        write.source = between(tokens, at, end);
        assignQuery(write, columns, write.source);
    }
    return write;
}

bool readsData(Tokens value, const QString& ownName)
{
    for (std::size_t index = 0; index < value.size(); ++index) {
        const bool isSelf = value[index].name == ownName && !isAt(value, index - 1, {"."});
        const bool isConstant = isAt(value, index - 1, {"::"})
            || isAt(value, index, {"null", "true", "false", "current_timestamp", "current_date", "current_time"});
        const bool isCall = isAt(value, index + 1, {"("}) && !value[index].is("select");
        if (value[index].is(".") || (value[index].isName() && !isSelf && !isConstant && !isCall))
            return true;
    }
    return false;
}

} // namespace

std::vector<Write> writesIn(Tokens tokens, const Layout& layout)
{
    std::vector<Write> writes;
    // The branches of an upsert or a MERGE name no table of their own.
    std::vector<const Relation*> tables;
    const auto add = [&](const auto& writeTo) {
        for (const Relation* table : tables)
            writes.push_back(writeTo(*table));
    };
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (!isAt(tokens, at, {"into", "insert", "update", "delete"}))
            continue;
        std::size_t next = at + 1;
        const bool isBranch = isAt(tokens, at - 1, {"then", "do"});
        const auto insert = [&](const Relation& table) { return insertAt(table, tokens, next); };
        if (tokens[at].is("into")) {
            if (!isAt(tokens, at - 1, {"insert", "merge", "replace", "ignore", "abort", "fail", "rollback"}))
                continue;
            tables = takeTable(tokens, next, layout);
            if (!tokens[at - 1].is("merge"))
                add(insert);
        } else if (tokens[at].is("insert")) {
            if (isBranch && !isAt(tokens, next, {"into"}))
                add(insert);
        } else if (tokens[at].is("update")) {
            if (!isAt(tokens, next, {"set"})) {
                next += isAt(tokens, next, {"or"}) ? 2 : 0;
                tables = takeTable(tokens, next, layout);
                next = findWord(tokens, {"set", ";", ")"}, next);
            }
            if (isAt(tokens, next, {"set"}))
                add([&](const Relation& table) { return updateAt(table, tokens, next); });
        } else if (isBranch || isAt(tokens, next, {"from"})) {
            if (isAt(tokens, next++, {"from"}))
                tables = takeTable(tokens, next, layout);
            add([](const Relation& table) { return Write{&table, RowOperation::Delete}; });
        }
    }
    return writes;
}

bool isFedFromData(const Write& write, const QString& column)
{
    const auto given = write.values.find(column);
    const QString ownName = write.op == RowOperation::Update ? folded(column) : QString();
    return given != write.values.end()
        && std::ranges::any_of(given->second, [&ownName](Tokens value) { return readsData(value, ownName); });
}

} // namespace belay::relational
