#include "app/sources/sqlite/writes.h"

#include <algorithm>

namespace belay::sqlite {
namespace {

Tokens between(Tokens tokens, std::size_t start, std::size_t end)
{
    return start < end ? tokens.subspan(start, end - start) : Tokens();
}

/// The table named at `at`, which moves past its name and its alias.
const Table* takeTable(Tokens tokens, std::size_t& at, const Schema& schema)
{
    if (isAt(tokens, at + 1, {"."}))
        at += 2;
    const Table* table = at < tokens.size() ? schema.find(tokens[at].text) : nullptr;
    at += isAt(tokens, at + 1, {"as"}) ? 3 : 1;
    return table;
}

std::vector<int> listedColumns(const Table& table, Tokens list)
{
    std::vector<int> columns;
    for (const Token& token : list) {
        if (token.is(","))
            continue;
        // SQLite has accepted the name, so if it is no column's, it is one of the rowid's.
        const int column = table.indexOf(token.text);
        columns.push_back(column >= 0 ? column : table.rowidIndex());
    }
    return columns;
}

void assignRow(Write& write, const std::vector<int>& columns, Tokens row, Tokens wholeQuery)
{
    const std::vector<Tokens> items = split(row, {","});
    const bool apart = items.size() == columns.size()
        && std::none_of(items.begin(), items.end(), [](Tokens item) { return isAt(item, item.size() - 1, {"*"}); });
    for (std::size_t index = 0; index < columns.size(); ++index)
        write.values[columns[index]].push_back(apart ? items[index].first(findWord(items[index], {"as"})) : wholeQuery);
}

void assignQuery(Write& write, const std::vector<int>& columns, Tokens query)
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

/// The assignments that follow the SET at `set`.
Write updateAt(Write write, std::size_t set)
{
    write.op = RowOperation::Update;
    const std::size_t end = findWord(write.statement, {"from", "where", "returning", "order", "limit", "on", ";"}, set);
    for (const Tokens assignment : split(between(write.statement, set + 1, end), {","})) {
        const std::size_t equals = findWord(assignment, {"="});
        const Tokens value = between(assignment, equals + 1, assignment.size());
        if (!isAt(assignment, 0, {"("})) {
            for (const int column : listedColumns(*write.table, assignment.first(equals)))
                write.values[column].push_back(value);
        } else {
            const Tokens row = isAt(value, 1, {"select", "with", "values"}) ? Tokens() : enclosed(value, 0);
            assignRow(write, listedColumns(*write.table, enclosed(assignment, 0)), row, value);
        }
    }
    return write;
}

/// The insert whose column list or query starts at `at`.
Write insertAt(Write write, std::size_t at)
{
    const Tokens tokens = write.statement;
    std::vector<int> columns;
    if (isAt(tokens, at, {"("})) {
        const Tokens list = enclosed(tokens, at);
        columns = listedColumns(*write.table, list);
        at += list.size() + 2;
    } else {
        for (int column = 0; column < write.table->columnCount(); ++column) {
            if (!write.table->columns[column].computed)
                columns.push_back(column);
        }
    }
    std::size_t end = findWord(tokens, {"on", "returning", ";"}, at);
    while (isAt(tokens, end, {"on"}) && !isAt(tokens, end + 1, {"conflict"}))
        end = findWord(tokens, {"on", "returning", ";"}, end + 1);
    if (!isAt(tokens, at, {"default"}))
        assignQuery(write, columns, between(tokens, at, end));
    return write;
}

void addWrites(Write blank, const Schema& schema, std::vector<Write>& writes)
{
    const Tokens tokens = blank.statement;
    std::size_t at = findWord(tokens, {"into", "update", "delete"});
    if (isAt(tokens, at, {"delete"})) {
        at += 2;
        blank.op = RowOperation::Delete;
        blank.table = takeTable(tokens, at, schema);
        if (blank.table)
            writes.push_back(std::move(blank));
        return;
    }
    const bool inserts = isAt(tokens, at, {"into"});
    at += isAt(tokens, at + 1, {"or"}) ? 3 : 1;
    blank.table = takeTable(tokens, at, schema);
    if (!blank.table)
        return;
    if (inserts)
        writes.push_back(insertAt(blank, at));
    for (at = findWord(tokens, {"set"}, at); at < tokens.size(); at = findWord(tokens, {"set"}, at + 1))
        writes.push_back(updateAt(blank, at));
}

bool readsData(Tokens value, const QString& ownName)
{
    for (std::size_t index = 0; index < value.size(); ++index) {
        const bool isSelf = value[index].name == ownName && !isAt(value, index - 1, {"."});
        const bool isConstant =
            isAt(value, index, {"null", "true", "false", "current_timestamp", "current_date", "current_time"});
        const bool isCall = isAt(value, index + 1, {"("}) && !value[index].is("select");
        if (value[index].is(".") || (value[index].isName() && !isSelf && !isConstant && !isCall))
            return true;
    }
    return false;
}

} // namespace

std::vector<Write> writesOf(const QString& sql, const Schema& schema)
{
    const auto tokens = std::make_shared<const std::vector<Token>>(tokenize(sql));
    std::vector<Write> writes;
    addWrites({.statement = *tokens, .storage = tokens}, schema, writes);
    return writes;
}

std::size_t beginOfSteps(Tokens tokens)
{
    // A column may be called "begin" too.
    std::size_t begin = findWord(tokens, {"begin"});
    while (begin < tokens.size()
           && !isAt(tokens, begin + 1, {"insert", "replace", "update", "delete", "select", "with", "values"}))
        begin = findWord(tokens, {"begin"}, begin + 1);
    return begin;
}

std::vector<Write> writesOf(const Trigger& trigger, const Schema& schema)
{
    const auto storage = std::make_shared<const std::vector<Token>>(tokenize(trigger.sql));
    const Tokens tokens = *storage;
    std::vector<Write> writes;
    for (const Tokens step : split(between(tokens, beginOfSteps(tokens) + 1, tokens.size()), {";"}))
        addWrites({.firedBy = schema.find(trigger.table), .statement = step, .storage = storage}, schema, writes);
    return writes;
}

ColumnSet columnsFedFromData(const Write& write)
{
    ColumnSet fed;
    for (const auto& [column, values] : write.values) {
        const bool hasOldValue = write.op == RowOperation::Update && column < write.table->columnCount();
        const QString ownName = hasOldValue ? folded(write.table->columns[column].name) : QString();
        if (std::any_of(values.begin(), values.end(), [&ownName](Tokens value) { return readsData(value, ownName); }))
            fed.emplace(write.table, column);
    }
    return fed;
}

} // namespace belay::sqlite
