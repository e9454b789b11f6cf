#include "app/sources/postgres/hidden_sql.h"

#include "app/sources/postgres/syntax.h"
#include "app/sources/relational/hiding.h"
#include "models/base/sql_text.h"

#include <algorithm>

namespace belay::postgres {
namespace {

/// What stands in place of the text from one offset to another.
using Edits = std::map<std::pair<qsizetype, qsizetype>, QString>;

bool hidesSome(const Mention& mention)
{
    return mention.table && mention.table->hidesAny();
}

QString visibleColumns(const Table& table, const QString& label)
{
    QStringList names;
    for (const Column& column : table.columns) {
        if (column.readable && !column.hidden)
            names << sqlName(label) + '.' + sqlName(column.name);
    }
    return names.join(", ");
}

/// Whether a dotted name may be the table's whole row or one of its hidden columns. `labels` are what it goes by.
bool reachesHidden(const QStringList& parts, const Table& table, const QStringList& labels)
{
    if (parts.size() == 1)
        return labels.contains(parts[0]) || table.isHidden(parts[0]);
    // Whatever is no column is a star, or a function of the whole row.
    const Column* column = table.column(parts.last());
    return labels.contains(parts[parts.size() - 2]) && (!column || column->hidden);
}

/// A query in place of a table has no key, which `GROUP BY id` may rely on. So a statement that plainly names only
/// visible columns is left as it is.
bool isPlainlyClear(const Statement& statement)
{
    std::map<const Table*, QStringList> labels;
    for (const Mention& read : statement.reads) {
        if (hidesSome(read) && !labels[read.table].contains(read.label()))
            labels[read.table] << read.label();
    }
    bool isClear = true;
    const auto inspect = [&](const QStringList& parts) {
        for (const auto& [table, names] : labels)
            isClear = isClear && parts != QStringList{"*"} && !reachesHidden(parts, *table, names);
    };
    walk(statement.tree, [&](const std::string& key, const Json& node) {
        if (key == "ColumnRef")
            inspect(namePartsOf(node["fields"]));
        for (const QString& name : key == "usingClause" ? namePartsOf(node) : QStringList())
            inspect({name});
        const bool renames = (key == "JoinExpr" && node.contains("alias"))
            || (key == "RangeVar" && member(node, "alias").contains("colnames"));
        isClear = isClear && !renames && key != "isNatural";
        return isClear;
    });
    return isClear || labels.empty();
}

void giveWay(const Statement& statement, const Mention& read, Edits& edits)
{
    const Tokens tokens = statement.tokens;
    std::size_t first = statement.tokenAt(read.location);
    std::size_t last = first;
    while (isAt(tokens, last + 1, {"."}) && last + 2 < tokens.size())
        last += 2;
    if (tokens[last].name != folded(read.name.second))
        refuseHidden(read.table->name);
    first -= isAt(tokens, first - 1, {"only"}) ? 1 : 0;
    const QString inner = "visible columns";
    QString query = QString("(SELECT %1 FROM %2 %3)")
                        .arg(visibleColumns(*read.table, inner), statement.textOf(between(tokens, first, last + 1)),
                             sqlName(inner));
    if (read.alias.isEmpty())
        query += " AS " + sqlName(read.name.second);
    if (isAt(tokens, first - 1, {"table"})) {
        --first;
        query.prepend("SELECT * FROM ");
    }
    edits[{tokens[first].start, tokens[last].end}] = query;
}

void spellOut(const Statement& statement, const Json& star, const QString& columns, Edits& edits)
{
    const std::size_t first = statement.tokenAt(star.at("location").get<qsizetype>());
    const Token& last = statement.tokens.at(findWord(statement.tokens, {"*"}, first));
    edits[{statement.tokens[first].start, last.end}] = ' ' + columns;
}

void spellOutReturnedStars(const Statement& statement, Edits& edits)
{
    walk(statement.tree, [&](const std::string& /*key*/, const Json& node) {
        const Json& location = memberAt(node, {"relation", "location"});
        const auto target = node.contains("returningList") && location.is_number()
            ? std::ranges::find(statement.targets, location.get<qsizetype>(), &Target::location)
            : statement.targets.end();
        if (target == statement.targets.end() || !hidesSome(*target))
            return true;
        for (const Json& item : node["returningList"]) {
            const Json& name = memberAt(item, {"ResTarget", "val", "ColumnRef"});
            const QStringList parts = namePartsOf(member(name, "fields"));
            if (parts != QStringList{"*"} && parts != QStringList{target->label(), "*"})
                continue;
            spellOut(statement, name, visibleColumns(*target->table, target->label()), edits);
        }
        return true;
    });
}

/// As in SELECT u.*, count(*) … GROUP BY u.id, which needs the table itself.
void spellOutStarsOfTables(const Statement& statement, Edits& edits)
{
    std::map<QString, int> uses;
    walk(statement.tree, [&uses](const std::string& key, const Json& node) {
        if (key == "aliasname" || key == "ctename" || key == "relname")
            ++uses[stringIn(node)];
        return true;
    });
    std::map<QString, const Table*> tables;
    for (const Mention& read : statement.reads) {
        if (hidesSome(read) && uses[read.label()] == 1)
            tables[read.label()] = read.table;
    }
    walk(statement.tree, [&](const std::string& key, const Json& node) {
        const Json& name = memberAt(node, {"val", "ColumnRef"});
        const QStringList parts = namePartsOf(member(name, "fields"));
        const auto table = tables.find(parts.value(parts.size() - 2));
        if (key == "ResTarget" && !node.contains("name") && parts.endsWith("*") && table != tables.end())
            spellOut(statement, name, visibleColumns(*table->second, table->first), edits);
        return true;
    });
}

void rewriteWith(const Edits& edits, Statement& statement, const Schema& schema)
{
    if (edits.empty())
        return;
    QString text;
    qsizetype copied = 0;
    for (const auto& [span, with] : edits) {
        text += statement.sql.mid(copied, span.first - copied) + with;
        copied = span.second;
    }
    try {
        statement.rewrite(text + statement.sql.mid(copied), schema);
    } catch (const Failure&) {
        fail(ErrorCode::Refused,
             "This form of statement cannot leave out hidden columns. Name those that you need, from the ontology.");
    }
}

void checkTarget(const Statement& statement, const Target& target, const Schema& schema)
{
    const Table& table = *target.table;
    for (const QString& name : target.columns) {
        // Without a list of columns it is not known which were given, so none of them may be hidden.
        if (table.isHidden(name))
            refuseHidden(table.name);
        refuseProbe(table, name, target.op);
    }
    // A view may have other names for the columns behind it, and a child has checks of its own.
    std::set<const Table*> others = schema.withInputs(table);
    for (const Oid child : table.children)
        others.insert(schema.find(child));
    for (const Table* other : others) {
        for (const QString& name : table.isView ? other->columnNames() : target.columns)
            refuseProbe(*other, name, target.op);
    }
    if (!table.hidesAny())
        return;
    const QStringList labels{target.label(), "excluded", "old", "new"};
    walk(statement.tree, [&](const std::string& key, const Json& node) {
        if ((key == "ColumnRef" && reachesHidden(namePartsOf(node["fields"]), table, labels))
            || (key == "IndexElem" && table.isHidden(stringIn(member(node, "name")))))
            refuseHidden(table.name);
        return true;
    });
}

} // namespace

void keepFromHiddenColumns(Statement& statement, const Schema& schema)
{
    Edits edits;
    spellOutReturnedStars(statement, edits);
    if (mentions(statement.tokens, "group"))
        spellOutStarsOfTables(statement, edits);
    rewriteWith(std::exchange(edits, {}), statement, schema);
    if (!isPlainlyClear(statement)) {
        for (const Mention& read : statement.reads) {
            if (hidesSome(read))
                giveWay(statement, read, edits);
        }
    }
    rewriteWith(edits, statement, schema);
    for (const Target& target : statement.targets) {
        if (target.table)
            checkTarget(statement, target, schema);
    }
}

} // namespace belay::postgres
