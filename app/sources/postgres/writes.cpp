#include "app/sources/postgres/writes.h"

#include <algorithm>

namespace belay::postgres {
namespace {

using Adder = std::function<void(Recipe& recipe, const Json& expression)>;

/// Where a value cannot be told apart, as with `SELECT *`, the whole query stands for it.
void assignQuery(Write& write, const QStringList& columns, const Json& query, const Adder& add)
{
    if (query.contains("larg")) {
        assignQuery(write, columns, query["larg"], add);
        assignQuery(write, columns, query["rarg"], add);
        return;
    }
    for (const Json& row : member(query, "valuesLists")) {
        const Json& items = memberAt(row, {"List", "items"});
        for (qsizetype at = 0; at < std::min<qsizetype>(std::ssize(items), columns.size()); ++at)
            add(write.recipes[columns[at]], items[at]);
    }
    const Json& targets = member(query, "targetList");
    const bool hasStar = std::any_of(targets.begin(), targets.end(), [](const Json& target) {
        const Json& value = memberAt(target, {"ResTarget", "val"});
        return namePartsOf(memberAt(value, {"ColumnRef", "fields"})).contains("*") || value.contains("A_Indirection");
    });
    for (qsizetype at = 0; at < columns.size() && (hasStar || at < std::ssize(targets)); ++at)
        add(write.recipes[columns[at]],
            hasStar ? Json{{"SelectStmt", query}} : memberAt(targets[at], {"ResTarget", "val"}));
}

void addWrites(const Json& tree, Write blank, const Schema& schema, const Adder& add, std::vector<Write>& writes)
{
    const Json& body = tree.front();
    blank.table = tableAt(member(body, "relation"), schema);
    if (!blank.table)
        return;
    const bool inserts = tree.contains("InsertStmt");
    if (inserts) {
        QStringList columns;
        for (const Json& column : member(body, "cols"))
            columns << stringIn(memberAt(column, {"ResTarget", "name"}));
        Write& insert = writes.emplace_back(blank);
        insert.inserts = true;
        assignQuery(insert, columns.isEmpty() ? blank.table->columnNames() : columns,
                    memberAt(body, {"selectStmt", "SelectStmt"}), add);
    }
    for (const Json& target : member(inserts ? member(body, "onConflictClause") : body, "targetList")) {
        const Json& value = memberAt(target, {"ResTarget", "val"});
        const Json& row = memberAt(value, {"MultiAssignRef", "source", "RowExpr", "args"});
        const Json& number = memberAt(value, {"MultiAssignRef", "colno"});
        const bool isInRow = number.is_number() && number.get<std::size_t>() <= row.size();
        add(blank.recipes[stringIn(memberAt(target, {"ResTarget", "name"}))],
            isInRow ? row[number.get<std::size_t>() - 1] : value);
    }
    if (!blank.recipes.empty())
        writes.push_back(std::move(blank));
}

/// Follows the statements of a function's body in the order of its text, whatever branch they are in.
class BodyReader
{
public:
    BodyReader(const Routine& routine, const Routines& routines, const Schema& schema, std::vector<Write>& writes)
        : m_routine(routine),
          m_routines(routines),
          m_schema(schema),
          m_writes(writes),
          m_newRow{.table = routine.firedBy, .routine = &routine}
    { }

    void read()
    {
        const Tokens tokens = m_routine.tokens;
        for (std::size_t start = 0; start < tokens.size();) {
            const std::size_t end = find(tokens, {";"}, start);
            // A statement may follow a block's or a branch's opening words without a semicolon between.
            while (start < end && !readStep(tokens.subspan(start, end - start)))
                start = find(tokens.first(end), {"declare", "begin", "then", "else", "loop", "atomic"}, start) + 1;
            start = end + 1;
        }
        if (m_newRow.table && !m_newRow.recipes.empty())
            m_writes.push_back(m_newRow);
    }

private:
    static std::size_t find(Tokens tokens, std::initializer_list<const char*> words, std::size_t from = 0)
    {
        while (from < tokens.size()
               && std::ranges::none_of(words, [&](const char* word) { return tokens[from].is(word); }))
            ++from;
        return from;
    }

    [[nodiscard]] QByteArray sqlOf(Tokens tokens) const
    {
        return tokens.empty() ? QByteArray()
                              : m_routine.body.mid(tokens.front().start, tokens.back().end - tokens.front().start);
    }

    bool readStep(Tokens step)
    {
        if (find(step.first(1), {"insert", "update", "select", "with"}) == 0)
            return readSql(step);
        if (find(step.first(1),
                 {"declare", "begin", "if", "elsif", "elseif", "else", "case", "when", "for", "foreach", "while",
                  "loop", "exception", "end", "return", "raise", "perform", "execute", "delete"})
            == 0)
            return false;
        const std::size_t sign = find(step, {":=", "=", "default"});
        if (sign == 0 || sign == step.size())
            return false;
        if (Recipe* target = recipeOf(step.first(sign)))
            add(*target, parseExpression(QString::fromUtf8(sqlOf(step.subspan(sign + 1)))));
        return true;
    }

    /// PL/pgSQL's own INTO is cut out for the parser, and its targets get the statement's results.
    bool readSql(Tokens step)
    {
        std::size_t into = find(step, {"into"});
        if (into < step.size() && step[into - 1].is("insert"))
            into = find(step, {"into"}, into + 1);
        std::vector<Recipe*> targets;
        std::size_t rest = into;
        while (rest + 1 < step.size() && (rest == into || step[rest].is(","))) {
            const std::size_t start = rest + (step[rest + 1].is("strict") ? 2 : 1);
            rest = std::min(start + (find(step, {"."}, start) == start + 1 ? 3 : 1), step.size());
            targets.push_back(start < rest ? recipeOf(step.subspan(start, rest - start)) : nullptr);
        }
        const Result<Json> parsed = parseStatements(sqlOf(step.first(into)) + ' ' + sqlOf(step.subspan(rest)));
        if (!parsed || parsed->size() != 1)
            return true;
        const Json& tree = parsed->front();
        const Adder adder = [this](Recipe& recipe, const Json& expression) { add(recipe, expression); };
        addWrites(tree, {.routine = &m_routine}, m_schema, adder, m_writes);
        const Json& results = member(tree.front(), tree.contains("SelectStmt") ? "targetList" : "returningList");
        for (std::size_t at = 0; at < std::min(targets.size(), results.size()); ++at) {
            if (targets[at])
                add(*targets[at], memberAt(results[at], {"ResTarget", "val"}));
        }
        return true;
    }

    /// For `NEW.column`, or for a variable with or without its type.
    Recipe* recipeOf(Tokens target)
    {
        if (target.size() < 3 || !target[1].is("."))
            return &m_variables[target[0].text];
        return target[0].is("new") ? &m_newRow.recipes[target[2].text] : &m_variables[target[2].text];
    }

    void add(Recipe& recipe, const Json& expression) const
    {
        Recipe own;
        own.addFromRoutine(expression, m_routines);
        for (const QString& name : std::set(own.names)) {
            if (const auto variable = m_variables.find(name); variable != m_variables.end()) {
                own.isUnsteady = own.isUnsteady || variable->second.isUnsteady;
                own.names.insert(variable->second.names.begin(), variable->second.names.end());
            }
        }
        recipe.merge(own);
    }

    const Routine& m_routine;
    const Routines& m_routines;
    const Schema& m_schema;
    std::vector<Write>& m_writes;
    Write m_newRow;
    std::map<QString, Recipe> m_variables;
};

} // namespace

std::vector<Write> writesOf(const std::vector<Statement>& effects, const Routines& routines, const Schema& schema)
{
    std::vector<Write> writes;
    for (std::size_t number = 0; number < effects.size(); ++number) {
        const Json& cells = effects[number].command.cells;
        const Adder add = [&cells](Recipe& recipe, const Json& expression) { recipe.addFromEffect(expression, cells); };
        addWrites(effects[number].tree, {.effect = number}, schema, add, writes);
    }
    for (const Routine& routine : routines.functions)
        BodyReader(routine, routines, schema, writes).read();
    return writes;
}

} // namespace belay::postgres
