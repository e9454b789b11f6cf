#include "app/sources/relational/hiding.h"

#include "app/sources/relational/failure.h"
#include "app/sources/relational/secret_names.h"
#include "app/sources/relational/values.h"

#include <algorithm>

namespace belay::relational {
namespace {

ColumnNames columnsUnder(const Layout& layout, const QString& entry)
{
    ColumnNames named;
    for (const auto& [name, table] : layout.relations) {
        for (const Column& column : table->columns) {
            if (!entry.endsWith(column.name, Qt::CaseInsensitive) || !table->isAmong({entry}, column.name))
                continue;
            if (table->isView) {
                fail(ErrorCode::Configuration,
                     QString("The \"hide\" entry \"%1\" in belay.json names a view, whose table would still show the "
                             "values. Name the table's column, which hides it in every view.")
                         .arg(entry));
            }
            named.emplace(table, column.name);
        }
    }
    if (named.empty())
        refuseUnknownHideEntry(entry);
    return named;
}

Column& columnOf(Layout& layout, const Relation& table, const QString& name)
{
    return *std::ranges::find(layout.relations.at(table.name)->columns, name, &Column::name);
}

/// The columns that a term reads, with those that a computed one among them is made from.
std::set<QString> columnsIn(Tokens term, const Relation& table)
{
    std::set<QString> names;
    for (const Column& column : table.columns) {
        if (mentions(term, column.name)) {
            names.insert(column.name);
            names.insert(column.inputs.begin(), column.inputs.end());
        }
    }
    return names;
}

void markProbesOfConditions(Layout& layout, const Relation& table)
{
    for (const QString& condition : table.conditions) {
        const std::vector<Token> tokens = tokenize(condition, layout.lexicon);
        for (const Tokens term : termsOf(tokens)) {
            const std::set<QString> names = columnsIn(term, table);
            const auto isHidden = [&table](const QString& name) { return table.column(name)->hidden; };
            // Whether there is a value at all is no way to find it.
            const bool asksOnlyForNull =
                mentions(term, "null") && std::ranges::none_of(term, [](const Token& token) {
                    return isAt({&token, 1}, 0, {"<", ">", "like", "between", "~", "case", "-", "/"});
                });
            if (asksOnlyForNull || std::ranges::none_of(names, isHidden))
                continue;
            for (const QString& name : names)
                columnOf(layout, table, name).probesHidden.insert(RowOperation::Update);
        }
    }
}

} // namespace

void hideColumns(Layout& layout, const SourceConfig& config, const std::function<bool()>& spread)
{
    ColumnNames hidden;
    for (const QString& entry : config.hide)
        hidden.merge(columnsUnder(layout, entry));
    for (const auto& [name, table] : layout.relations) {
        for (const Column& column : table->columns) {
            // A foreign key is as secret as what it refers to.
            if (!table->isView && looksSecret(table->ownName, column.name, column.type)
                && !table->isReference(column.name) && !table->isAmong(config.show, column.name))
                hidden.emplace(table, column.name);
        }
    }
    TriggerFindings findings;
    for (bool hidMore = true; std::exchange(hidMore, false);) {
        for (const auto& [table, column] : withDependents(layout, hidden))
            hidMore = !std::exchange(columnOf(layout, *table, column).hidden, true) || hidMore;
        hidMore = spread() || hidMore;
        if (layout.hiddenNames().isEmpty())
            return;
        findings = followHiddenValues(layout);
        hidden.clear();
        for (const auto& [name, table] : layout.relations) {
            for (const Column& column : table->columns) {
                const bool isCopy =
                    findings.copies.contains({table, column.name}) && !table->isAmong(config.show, column.name);
                hidMore = hidMore || (isCopy && !column.hidden);
                // What is written to a view, its own triggers pass on.
                if (isCopy || (column.hidden && !table->isView))
                    hidden.emplace(table, column.name);
            }
        }
    }
    for (const auto& [column, operations] : findings.probes)
        columnOf(layout, *column.first, column.second).probesHidden = operations;
    for (const auto& [name, table] : layout.relations) {
        if (table->hidesAny())
            markProbesOfConditions(layout, *table);
    }
}

ColumnNames withDependents(const Layout& layout, ColumnNames columns)
{
    for (std::size_t known = 0; std::exchange(known, columns.size()) != columns.size();) {
        for (const auto& [name, table] : layout.relations) {
            for (const Column& column : table->columns) {
                for (const QString& input : column.inputs) {
                    if (columns.contains({table, input}))
                        columns.emplace(table, column.name);
                }
            }
            for (const ForeignKey& key : table->foreignKeys) {
                for (qsizetype part = 0; part < key.from.size(); ++part) {
                    if (columns.contains({layout.relation(key.parent), key.to[part]}))
                        columns.emplace(table, key.from[part]);
                }
            }
        }
    }
    return columns;
}

void hideCopiesOfHiddenValues(RowChanges& changes)
{
    // A trigger treats all rows alike, so a sample will do. A short value would turn up by chance.
    constexpr std::size_t sample = 32;
    constexpr std::size_t shortest = 6;
    std::set<std::string> secrets;
    for (const RowChange& change : changes) {
        for (const QString& column : secrets.size() < sample ? change.hidden : QStringList()) {
            for (const Json* cell : {&cellAt(change.before, column), &cellAt(change.after, column)}) {
                if (cell->is_string() && cell->get_ref<const std::string&>().size() >= shortest)
                    secrets.insert(cell->get<std::string>());
            }
        }
    }
    const auto holdsSecret = [&secrets](const Json& cell) {
        return cell.is_string() && std::ranges::any_of(secrets, [&cell](const std::string& secret) {
                   return cell.get_ref<const std::string&>().find(secret) != std::string::npos;
               });
    };
    std::map<QString, std::set<QString>> copies;
    for (const RowChange& change : changes) {
        for (const QString& column : change.indirect && !secrets.empty() ? change.columns : QStringList()) {
            if (alters(change, column) && holdsSecret(cellAt(change.after, column)))
                copies[change.table].insert(column);
        }
    }
    for (RowChange& change : changes) {
        for (const QString& column : copies[change.table]) {
            if (!change.hidden.contains(column))
                change.hidden << column;
        }
    }
}

void refuseProbe(const Relation& table, const QString& column, RowOperation operation)
{
    const Column* own = table.columnCalled(column);
    if (own && own->probesHidden.contains(operation)) {
        fail(ErrorCode::Refused,
             QString("A constraint or a trigger compares %1.%2 with a hidden column, so trying values would give that "
                     "one away. Only an action that belay.json declares can write it.")
                 .arg(table.name, own->name));
    }
}

} // namespace belay::relational
