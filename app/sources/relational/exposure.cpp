#include "app/sources/relational/exposure.h"

#include <algorithm>

namespace belay::relational {
namespace {

bool hides(const Relation* table, const QString& name)
{
    const Column* column = table ? table->columnCalled(name) : nullptr;
    return column && column->hidden;
}

bool namesHiddenColumn(Tokens part, const Relation* firedBy, const std::multimap<QString, const Relation*>& tables)
{
    for (std::size_t at = 0; at < part.size(); ++at) {
        if (!part[at].isName())
            continue;
        const bool isOfRow =
            isAt(part, at - 1, {"."}) && isAt(part, at - 2, {"new", "old"}) && !tables.contains(part[at - 2].name);
        const auto isHiddenThere = [&](const auto& entry) { return hides(entry.second, part[at].text); };
        // A function that is handed the row has its own name for it.
        if (isAt(part, at - 1, {"."}) && hides(firedBy, part[at].text))
            return true;
        if (!isOfRow && std::ranges::any_of(tables, isHiddenThere))
            return true;
    }
    return false;
}

std::multimap<QString, const Relation*> hidingTablesIn(const Layout& layout, Tokens statement)
{
    std::multimap<QString, const Relation*> tables;
    for (std::size_t at = 0; at < statement.size(); ++at) {
        for (const Relation* table :
             statement[at].isName() ? layout.relationsAt(statement, at) : std::vector<const Relation*>()) {
            if (!table->hidesAny())
                continue;
            tables.emplace(statement[at].name, table);
            const std::size_t alias = at + (isAt(statement, at + 1, {"as"}) ? 2 : 1);
            if (alias < statement.size() && statement[alias].isName()
                && !isAt(statement, alias,
                         {"where", "set",   "on",    "join",   "left",   "right", "inner", "full", "cross", "group",
                          "order", "limit", "using", "values", "select", "into",  "for",   "loop", "union", "natural"}))
                tables.emplace(statement[alias].name, table);
        }
    }
    return tables;
}

std::set<const Relation*> wholeRows(Tokens part, const Relation* firedBy,
                                    const std::multimap<QString, const Relation*>& tables)
{
    std::set<const Relation*> found;
    for (std::size_t at = 0; at < part.size(); ++at) {
        const bool takesAll = (isStar(part, at) && !isAt(part, at - 1, {"."})) || isAt(part, at, {"natural", "table"});
        const bool hasField = isAt(part, at + 1, {"."}) && !isAt(part, at + 2, {"*"});
        // A value stands after a sign or SELECT. After any other word, a name is a table's or an alias.
        const bool isValue = !hasField && part[at].isName()
            && (at == 0 || isAt(part, at - 1, {"select", "then", "else", "using", "distinct"})
                || (part[at - 1].kind == Token::Kind::Symbol && !part[at - 1].is(".")));
        if (isValue && isAt(part, at, {"new", "old"}) && firedBy && firedBy->hidesAny())
            found.insert(firedBy);
        for (const auto& [name, table] : tables) {
            if (takesAll || (isValue && name == part[at].name))
                found.insert(table);
        }
    }
    return found;
}

bool readsHidden(const Layout& layout, const QString& name, const Relation* firedBy, std::set<QString>& seen)
{
    if (!seen.insert(name).second)
        return false;
    for (const Routine* routine : layout.routinesCalled(name)) {
        const bool isUnreadable = routine->isOpaque || runsText(routine->code);
        std::vector<Token> code = routine->code;
        for (const Token& token : isUnreadable ? routine->code : std::vector<Token>()) {
            if (token.kind == Token::Kind::String)
                std::ranges::move(tokenize(token.text, layout.lexicon), std::back_inserter(code));
        }
        if (isUnreadable
            && (!hidingTablesIn(layout, code).empty() || (firedBy && firedBy->hidesAny() && !code.empty())))
            return true;
        for (const Tokens statement : split(code, {";"})) {
            const auto tables = hidingTablesIn(layout, statement);
            if (namesHiddenColumn(statement, firedBy, tables) || !wholeRows(statement, firedBy, tables).empty())
                return true;
        }
        for (const QString& callee : callsIn(code)) {
            if (readsHidden(layout, callee, firedBy, seen))
                return true;
        }
    }
    return false;
}

} // namespace

bool runsText(Tokens code)
{
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (code[at].is("execute") && !isAt(code, at + 1, {"function", "procedure"}))
            return true;
    }
    return false;
}

Exposure::Exposure(const Layout& layout, Tokens statement, const Relation* firedBy, const std::set<QString>& aliases)
    : m_layout(layout), m_firedBy(firedBy), m_tables(hidingTablesIn(layout, statement))
{
    for (std::size_t at = 0; firedBy && firedBy->hidesAny() && at < statement.size(); ++at) {
        if (!statement[at].isName() || !aliases.contains(statement[at].name))
            continue;
        m_tables.emplace(statement[at].name, firedBy);
        const std::size_t alias = at + (isAt(statement, at + 1, {"as"}) ? 2 : 1);
        if (alias < statement.size() && statement[alias].isName())
            m_tables.emplace(statement[alias].name, firedBy);
    }
}

bool Exposure::namesHidden(Tokens part) const
{
    return namesHiddenColumn(part, m_firedBy, m_tables)
        || std::ranges::any_of(callsIn(part), [this](const QString& name) { return callReadsHidden(m_layout, name); });
}

std::set<const Relation*> Exposure::wholeRowsIn(Tokens part) const
{
    return wholeRows(part, m_firedBy, m_tables);
}

bool callReadsHidden(const Layout& layout, const QString& name, const Relation* firedBy)
{
    std::set<QString> seen;
    return readsHidden(layout, name, firedBy, seen);
}

} // namespace belay::relational
