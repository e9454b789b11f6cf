#include "app/sources/relational/trigger_copies.h"

#include "app/sources/relational/exposure.h"
#include "app/sources/relational/secret_names.h"
#include "app/sources/relational/writes.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::relational {
namespace {

bool holdsDocuments(const Column& column)
{
    static const QRegularExpression document("json|hstore|xml", QRegularExpression::CaseInsensitiveOption);
    return column.type.contains(document);
}

/// The columns of `table` that a write would fill, if it has that table's shape. `words` are those of SQL that is built
/// as text, in which the table's name is missing or in pieces.
QStringList columnsFilledBy(Tokens words, const Relation& table)
{
    const std::size_t set = findWord(words, {"set"}, findWord(words, {"update"}));
    const std::size_t source = findWord(words, {"values", "select"}, findWord(words, {"insert"}));
    const bool isInsert = source < words.size();
    const Tokens head = between(words, findWord(words, {"insert"}), source);
    const auto opening = std::ranges::find_if(head, [](const Token& token) { return token.is("("); });
    const Tokens list = isInsert ? (opening == head.end() ? Tokens() : enclosed(head, opening - head.begin()))
                                 : between(words, set + 1, findWord(words, {"from", "where"}, set));
    QStringList names;
    for (const Tokens item : split(list, {","})) {
        const Column* column = item.empty() ? nullptr : table.columnCalled(item.front().text);
        if (!column)
            return {};
        names << column->name;
    }
    if (!names.isEmpty() || !isInsert)
        return names;
    const Tokens values = words[source].is("values") ? enclosed(words, source + 1)
                                                     : between(words, source + 1, findWord(words, {"from"}, source));
    const bool takesWholeRow = std::ranges::any_of(values, [](const Token& token) { return token.is("*"); });
    return !takesWholeRow && split(values, {","}).size() == table.columns.size() ? table.columnNames() : names;
}

/// Follows one trigger's statements in the order of their text, whatever branch they are in.
class Follower
{
public:
    Follower(const Layout& layout, const Trigger& trigger, TriggerFindings& findings)
        : m_layout(layout), m_trigger(trigger), m_table(layout.relation(trigger.table)), m_findings(findings)
    {
        const Tokens head = trigger.code;
        for (std::size_t at = 0; at + 2 < head.size(); ++at) {
            if (head[at].is("table") && head[at + 1].is("as"))
                m_aliases.insert(head[at + 2].name);
        }
    }

    void follow(Tokens code)
    {
        for (const Tokens statement : split(code, {";"})) {
            const Exposure exposure(m_layout, statement, m_table, m_aliases);
            followConditions(statement, exposure);
            followAssignments(statement, exposure);
            followSubqueries(statement, exposure);
            for (const Write& write : writesIn(statement, m_layout))
                followWrite(write, exposure);
            if (runsText(statement) && carries(statement, exposure))
                followText(statement);
            followCalls(statement, exposure);
        }
    }

private:
    /// A record's field counts by its own name, and a record with all of its fields.
    [[nodiscard]] bool usesVariable(Tokens part) const
    {
        for (std::size_t at = 0; at < part.size(); ++at) {
            if (part[at].isName() && m_variables.contains(part[at].name) && !isAt(part, at - 2, {"new", "old"}))
                return true;
        }
        return false;
    }

    [[nodiscard]] bool carries(Tokens part, const Exposure& exposure) const
    {
        return exposure.namesHidden(part) || !exposure.wholeRowsIn(part).empty() || usesVariable(part);
    }

    void copyInto(const Relation* table, const QString& name)
    {
        const Column* column = table ? table->columnCalled(name) : nullptr;
        if (column && !holdsNoSecret(column->type))
            m_findings.copies.emplace(table, column->name);
    }

    void followConditions(Tokens statement, const Exposure& exposure)
    {
        for (std::size_t at = 0; at < statement.size(); ++at) {
            if (!isAt(statement, at, {"if", "elsif", "when", "where", "having", "assert"}))
                continue;
            const std::size_t end = findWord(statement, {"then", "begin", "execute", "do", ")"}, at + 1);
            for (const Tokens term : termsOf(between(statement, at + 1, end))) {
                if (exposure.namesHidden(term) || usesVariable(term))
                    noteProbes(term);
            }
        }
    }

    void noteProbes(Tokens term)
    {
        std::set<RowOperation> events = m_trigger.events;
        events.erase(RowOperation::Delete);
        QStringList given;
        for (std::size_t at = 2; at < term.size(); ++at) {
            const Column* column =
                term[at - 1].is(".") && term[at - 2].is("new") ? m_table->columnCalled(term[at].text) : nullptr;
            // What an agent inserts has no hidden value of its own to find.
            if (column && column->hidden)
                events.erase(RowOperation::Insert);
            else if (column && !m_table->key.contains(column->name) && !m_table->isReference(column->name))
                given << column->name;
        }
        for (const QString& column : given)
            m_findings.probes[{m_table, column}].insert(events.begin(), events.end());
    }

    void assign(Tokens target)
    {
        if (target.size() == 3 && target[0].is("new"))
            copyInto(m_table, target[2].text);
        else if (!target.empty() && !target[0].is("new"))
            m_variables.insert(target.size() == 3 && target[1].is(".") ? target[2].name : target[0].name);
    }

    void followAssignments(Tokens statement, const Exposure& exposure)
    {
        if (m_layout.lexicon == Lexicon::Sqlite)
            return;
        // A statement may follow a block's or a branch's opening words without a semicolon between.
        for (std::size_t start = 0; start < statement.size();
             start = findWord(statement, {"declare", "begin", "then", "else", "loop"}, start) + 1) {
            const Tokens step = statement.subspan(start);
            if (isAt(step, 0, {"for", "foreach"})) {
                if (carries(step.first(findWord(step, {"loop"})), exposure))
                    assign(between(step, 1, 2));
            } else if (isAt(step, 0, {"select", "with", "insert", "update", "delete", "execute", "fetch"})) {
                const std::size_t into = findWord(step, {"into"}, 2);
                const std::size_t first = into + (isAt(step, into + 1, {"strict"}) ? 2 : 1);
                const Tokens results =
                    step.subspan(isAt(step, 0, {"insert", "update", "delete"}) ? findWord(step, {"returning"}) : 0);
                if (into < step.size() && carries(results.first(findWord(results, {"where"})), exposure))
                    std::ranges::for_each(split(between(step, first, findWord(step, {"from", "using"}, first)), {","}),
                                          [this](Tokens target) { assign(target); });
            } else if (!isAt(step, 0,
                             {"declare", "begin", "if", "elsif", "else", "case", "when", "while", "end", "return",
                              "raise", "perform", "create", "exception"})) {
                const std::size_t sign = findWord(step, {":=", "=", "default"});
                if (sign < step.size() && carries(step.subspan(sign + 1), exposure))
                    assign(step.first(sign));
            }
        }
    }

    /// As in (SELECT OLD.token AS t), after which `t` stands for the value.
    void followSubqueries(Tokens statement, const Exposure& exposure)
    {
        for (std::size_t at = statement.size(); at-- > 0;) {
            const Tokens query = statement[at].is("(") ? enclosed(statement, at) : Tokens();
            const std::size_t end = isAt(query, 0, {"select"}) ? findWord(query, {"from", "where"}) : 0;
            for (const Tokens item : split(between(query, 1, end), {","})) {
                const bool isRenamed =
                    item.size() > 1 && item.back().isName() && !isAt(item, item.size() - 2, {".", "::"});
                if (isRenamed && carries(item, exposure))
                    m_variables.insert(item.back().name);
            }
        }
    }

    /// Where whole rows go into a table with the same columns, the others stay visible.
    bool copiesByName(const Relation& from, const Relation& to)
    {
        for (const Column& column : to.columns) {
            const Column* twin = from.columnCalled(column.name);
            if (twin ? twin->hidden : holdsDocuments(column))
                copyInto(&to, column.name);
        }
        return std::ranges::all_of(from.hiddenColumns(),
                                   [&to](const QString& name) { return to.columnCalled(name) != nullptr; });
    }

    void followWrite(const Write& write, const Exposure& exposure)
    {
        for (const auto& [name, values] : write.values) {
            for (const Tokens value : values) {
                const auto isByName = [&](const Relation* from) {
                    return write.isLumped && copiesByName(*from, *write.table);
                };
                // What only chooses the rows of a query does not end up in them.
                const Tokens given = write.isLumped ? value.first(findWord(value, {"where"})) : value;
                const bool isRecordsField = write.isLumped && m_variables.contains(folded(name));
                if (isRecordsField || exposure.namesHidden(given) || usesVariable(given)
                    || !std::ranges::all_of(exposure.wholeRowsIn(given), isByName))
                    copyInto(write.table, name);
                // Whether the write fails says if a hidden value is the one that was given.
                const Column* column = write.table->column(name);
                if (column && column->hidden && write.table->uniqueColumns.contains(name) && !carries(value, exposure))
                    noteProbes(value);
            }
        }
    }

    /// For SQL that is built as text. Where that names no table, a history table is known by its name or its shape.
    void followText(Tokens statement)
    {
        bool isSpeltOut = false;
        for (const Token& token : statement) {
            const std::vector<Token> sql =
                tokenize(token.kind == Token::Kind::String ? token.text : QString(), m_layout.lexicon);
            for (const Write& write : writesIn(sql, m_layout)) {
                isSpeltOut = true;
                for (const auto& [name, values] : write.values) {
                    if (!write.isLumped || !copiesByName(*m_table, *write.table))
                        copyInto(write.table, name);
                }
            }
        }
        std::vector<Token> words;
        for (const Token& token : statement) {
            if (token.kind == Token::Kind::String)
                std::ranges::move(tokenize(token.text, m_layout.lexicon), std::back_inserter(words));
        }
        std::set<const Relation*> targets = tablesNamedIn(statement);
        targets.merge(tablesNamedIn(m_trigger.code));
        isSpeltOut = isSpeltOut || !targets.empty();
        for (const auto& [name, table] : m_layout.relations) {
            if (!table->isView
                && (table->ownName.startsWith(m_table->ownName) || table->ownName.endsWith(m_table->ownName)))
                targets.insert(table);
        }
        targets.erase(m_table);
        for (const Relation* table : targets) {
            const bool isTwin = copiesByName(*m_table, *table);
            for (const Column& column : table->columns) {
                if (!isTwin && mentions(words, column.name))
                    copyInto(table, column.name);
            }
        }
        if (!isSpeltOut)
            followByShape(words, targets);
    }

    /// The table's name is computed, so any that the write fits may be meant, unless one of `likely` does.
    void followByShape(Tokens words, const std::set<const Relation*>& likely)
    {
        const bool isLikely = std::ranges::any_of(
            likely, [words](const Relation* table) { return !columnsFilledBy(words, *table).isEmpty(); });
        for (const auto& [name, table] : m_layout.relations) {
            if (table == m_table || table->isView || (isLikely && !likely.contains(table)))
                continue;
            for (const QString& column : columnsFilledBy(words, *table))
                copyInto(table, column);
            const auto isShared = [other = table](const Column& column) {
                return other->column(column.name) != nullptr;
            };
            if (std::ranges::all_of(m_table->columns, isShared))
                copiesByName(*m_table, *table);
        }
    }

    /// By a whole string, as in versioning('period', 'users_history').
    [[nodiscard]] std::set<const Relation*> tablesNamedIn(Tokens code) const
    {
        std::set<const Relation*> tables;
        for (const Token& token : code) {
            const std::vector<Token> name =
                tokenize(token.kind == Token::Kind::String ? token.text : QString(), m_layout.lexicon);
            for (const Relation* table : m_layout.relationsAt(name, name.size() <= 3 ? name.size() - 1 : name.size()))
                tables.insert(table);
        }
        return tables;
    }

    /// For a function whose code cannot be read. One that is given a hidden column may fill the first that it is given,
    /// as tsvector_update_trigger does.
    void followArguments()
    {
        for (const Relation* table : tablesNamedIn(m_trigger.code))
            copiesByName(*m_table, *table);
        std::vector<const Column*> given;
        for (const Token& token : m_trigger.code) {
            if (const Column* column = token.kind == Token::Kind::String ? m_table->columnCalled(token.text) : nullptr)
                given.push_back(column);
        }
        if (std::ranges::any_of(given, &Column::hidden))
            copyInto(m_table, given.front()->name);
    }

    void followCalls(Tokens statement, const Exposure& exposure)
    {
        for (std::size_t at = 0; at + 1 < statement.size(); ++at) {
            if (!statement[at + 1].is("(") || !statement[at].isName())
                continue;
            if (statement[at].name.startsWith("tsvector_update_trigger"))
                followArguments();
            const std::vector<Tokens> arguments = split(enclosed(statement, at + 1), {","});
            for (const Routine* routine : m_layout.routinesCalled(statement[at].name)) {
                const std::size_t known = m_variables.size();
                for (qsizetype index = 0;
                     index < std::min<qsizetype>(std::ssize(arguments), routine->parameters.size()); ++index) {
                    if (carries(arguments[index], exposure))
                        m_variables.insert(folded(routine->parameters[index]));
                }
                if (routine->isOpaque && m_table->hidesAny())
                    followArguments();
                else if (m_followed.insert(routine).second || known != m_variables.size())
                    follow(routine->code);
            }
        }
    }

    const Layout& m_layout;
    const Trigger& m_trigger;
    const Relation* m_table;
    TriggerFindings& m_findings;
    std::set<QString> m_aliases;
    std::set<QString> m_variables; ///< Those that may hold a hidden value.
    std::set<const Routine*> m_followed;
};

} // namespace

std::vector<Tokens> termsOf(Tokens condition)
{
    std::vector<Tokens> terms;
    for (std::size_t start = 0; start < condition.size();) {
        std::size_t end = findWord(condition, {"and", "or", ",", "between"}, start);
        if (isAt(condition, end, {"between"}))
            end = findWord(condition, {"and", "or", ","}, findWord(condition, {"and"}, end) + 1);
        const Tokens term = between(condition, start + (condition[start].is("not") ? 1 : 0), end);
        if (isAt(term, 0, {"("}) && enclosed(term, 0).size() + 2 == term.size())
            std::ranges::copy(termsOf(enclosed(term, 0)), std::back_inserter(terms));
        else
            terms.push_back(term);
        start = end + 1;
    }
    return terms;
}

TriggerFindings followHiddenValues(const Layout& layout)
{
    TriggerFindings findings;
    for (const auto& [table, trigger] : layout.triggers) {
        if (layout.relation(table))
            Follower(layout, trigger, findings).follow(trigger.code);
    }
    return findings;
}

} // namespace belay::relational
