#include "app/sources/sqlite/set_when_run.h"

#include "models/domain/cell.h"

#include <algorithm>

namespace belay::sqlite {
namespace {

/// How many tokens the call to the clock or the random generator at `at` has; 0 if there is none.
std::size_t volatileCallAt(Tokens tokens, std::size_t at)
{
    if (isAt(tokens, at, {"current_timestamp", "current_date", "current_time"}))
        return 1;
    if (!isAt(tokens, at + 1, {"("}))
        return 0;
    const Tokens inside = enclosed(tokens, at + 1);
    if (isAt(tokens, at, {"random", "randomblob"}))
        return inside.size() + 3;
    if (!isAt(tokens, at, {"date", "time", "datetime", "julianday", "unixepoch", "strftime"}))
        return 0;
    const std::vector<Tokens> arguments = split(inside, {","});
    const std::size_t time = tokens[at].is("strftime") ? 1 : 0;
    const bool isNow = arguments.size() <= time || (arguments[time].size() == 1 && mentions(arguments[time], "now"));
    return isNow ? inside.size() + 3 : 0;
}

/// One such call with constant arguments, perhaps respelled, as in lower(hex(randomblob(16))).
bool isBareCall(Tokens value)
{
    while (true) {
        const std::size_t open = isAt(value, 0, {"hex", "lower", "upper"}) ? 1 : 0;
        if (!isAt(value, open, {"("}) || enclosed(value, open).size() + open + 2 != value.size())
            break;
        value = enclosed(value, open);
    }
    return !value.empty() && volatileCallAt(value, 0) == value.size()
        && std::none_of(value.begin() + 1, value.end(), [](const Token& token) { return token.isName(); });
}

/// Calls `visit` for each token that can become part of the value, passing over what only chooses rows.
void forEachResultToken(Tokens value, const std::function<void(std::size_t)>& visit)
{
    for (std::size_t index = 0; index < value.size(); ++index) {
        if (isAt(value, index, {"from", "where"}))
            index = findWord(value, {")"}, index);
        else
            visit(index);
    }
}

bool hasVolatileCall(Tokens value)
{
    bool found = false;
    forEachResultToken(value, [&](std::size_t index) { found = found || volatileCallAt(value, index) > 0; });
    return found;
}

/// What the expressions that one write gives to one column come to.
struct Recipe
{
    bool isVolatile = false;
    bool isNull = false;
    bool isComputed = false;     ///< From data, or by arithmetic.
    std::set<QString> constants; ///< As cellText has them.
    std::set<QString> names;     ///< Of the columns and functions that it could be a copy of.

    void add(Tokens value, bool inTrigger, const Json& parameters)
    {
        if (inTrigger ? hasVolatileCall(value) : isBareCall(value)) {
            isVolatile = true;
        } else if (value.size() == 1 && value[0].kind == Token::Kind::Parameter) {
            const Json& cell = member(parameters, value[0].text.mid(1).toUtf8().constData());
            isNull = isNull || cell.is_null();
            constants.insert(cell.is_boolean() ? QString::number(cell == true ? 1 : 0) : cellText(cell));
        } else if (value.size() == 1 && (value[0].is("null") || !value[0].isName())) {
            isNull = isNull || value[0].is("null");
            constants.insert(value[0].text);
        } else {
            isComputed = true;
            forEachResultToken(value, [&](std::size_t index) {
                if (value[index].isName() && !isAt(value, index - 2, {"old"}))
                    names.insert(value[index].name);
            });
        }
    }
};

struct Writer
{
    const Write* write = nullptr;
    std::map<int, Recipe> recipes;
    std::set<QString> names; ///< All that the statement mentions.

    Writer(const Write& source, const Json& parameters) : write(&source)
    {
        for (const auto& [column, values] : source.values) {
            for (const Tokens value : values)
                recipes[column].add(value, source.firedBy != nullptr, parameters);
        }
        for (const Token& token : source.statement) {
            if (token.isName())
                names.insert(token.name);
        }
    }

    /// SQLite does not say which step of which trigger wrote a row.
    [[nodiscard]] bool couldCause(const RowEvent& event) const
    {
        if (write->table != event.table || write->op != event.op || (write->firedBy != nullptr) != event.indirect)
            return false;
        for (int column = 0; event.op == RowOperation::Update && column < event.table->columnCount(); ++column) {
            if (!identical(event.before[column], event.after[column]) && !event.table->columns[column].computed
                && !recipes.contains(column))
                return false;
        }
        return true;
    }
};

/// Follows the events in order, and remembers the values set so far in order to know their copies.
class Tracer
{
public:
    void trace(const RowEvent& event, const std::vector<Writer>& writers, std::set<int>& marked)
    {
        std::vector<const Writer*> causes;
        for (const Writer& writer : writers) {
            if (writer.couldCause(event))
                causes.push_back(&writer);
        }
        std::vector<int> fresh;
        for (int column = 0; column < std::ssize(event.after); ++column) {
            if (isSetWhenRun(event, column, causes))
                fresh.push_back(column);
            else if (event.op == RowOperation::Update && !identical(event.before[column], event.after[column]))
                marked.erase(column);
        }
        marked.insert(fresh.begin(), fresh.end());
        markComputed(*event.table, marked);
        for (const int column : fresh) {
            Values& values = m_set[{event.table, column}];
            values.latest = cellText(event.after[column]);
            values.all.insert(values.latest);
        }
    }

private:
    struct Values
    {
        std::set<QString> all;
        QString latest;
    };

    static void markComputed(const Table& table, std::set<int>& marked)
    {
        for (std::size_t known = 0; known != marked.size();) {
            known = marked.size();
            for (int column = 0; column < table.columnCount(); ++column) {
                const std::vector<int>& inputs = table.columns[column].inputs;
                if (std::any_of(inputs.begin(), inputs.end(), [&marked](int input) { return marked.contains(input); }))
                    marked.insert(column);
            }
        }
    }

    bool isSetWhenRun(const RowEvent& event, int column, const std::vector<const Writer*>& causes)
    {
        const Json& cell = event.after[column];
        if (cell.is_null())
            return false;
        const bool inserts = event.op == RowOperation::Insert;
        const bool isNewKey = inserts && column == event.table->rowidIndex();
        bool found = false;
        for (const Writer* writer : causes) {
            const auto given = writer->recipes.find(column);
            if (given == writer->recipes.end()) {
                found = found || isNewKey || (inserts && hasVolatileDefault(*event.table, column));
                continue;
            }
            const Recipe& recipe = given->second;
            if (recipe.isComputed && isCopy(cell, recipe, *writer))
                return true;
            if ((recipe.isComputed && !event.indirect) || recipe.constants.contains(cellText(cell)))
                return false;
            found = found || recipe.isVolatile || (recipe.isNull && isNewKey);
        }
        return found;
    }

    bool hasVolatileDefault(const Table& table, int column)
    {
        const auto [entry, isNew] = m_volatileDefaults.try_emplace({&table, column});
        if (isNew)
            entry->second = hasVolatileCall(tokenize(table.columns[column].defaultSql));
        return entry->second;
    }

    /// It takes both the name and the value, since small numbers are often equal by chance.
    [[nodiscard]] bool isCopy(const Json& cell, const Recipe& recipe, const Writer& writer) const
    {
        const Table* firedBy = writer.write->firedBy;
        for (const auto& [origin, values] : m_set) {
            const auto [table, column] = origin;
            const bool isRowid = column == table->rowidIndex();
            const bool namesColumn = (isRowid && recipe.names.contains(table->rowidName()))
                || (column < table->columnCount() && recipe.names.contains(folded(table->columns[column].name)));
            const bool namesTable = table == firedBy || writer.names.contains(folded(table->name));
            if (!(namesColumn && namesTable) && !(isRowid && recipe.names.contains("last_insert_rowid")))
                continue;
            // A trigger may work the value into a text, as in 'Order ' || NEW.id.
            const QString text = cellText(cell);
            if (values.all.contains(text) || (firedBy && cell.is_string() && text.contains(values.latest)))
                return true;
        }
        return false;
    }

    std::map<std::pair<const Table*, int>, Values> m_set;
    std::map<std::pair<const Table*, int>, bool> m_volatileDefaults;
};

} // namespace

std::vector<std::set<int>> findSetWhenRun(const std::vector<RowEvent>& events,
                                          const std::vector<std::vector<Write>>& writes, const Json& parameters)
{
    std::vector<std::vector<Writer>> writers;
    for (const std::vector<Write>& ofEffect : writes) {
        writers.emplace_back();
        for (const Write& write : ofEffect)
            writers.back().emplace_back(write, parameters);
    }
    std::vector<std::set<int>> marked;
    Tracer tracer;
    for (const RowEvent& event : events) {
        marked.resize(std::max(marked.size(), event.row + 1));
        if (event.op != RowOperation::Delete)
            tracer.trace(event, writers[event.effect], marked[event.row]);
    }
    return marked;
}

} // namespace belay::sqlite
