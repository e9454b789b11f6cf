#include "app/sources/relational/layout.h"

#include <algorithm>

namespace belay::relational {
namespace {

bool showsAll(const Relation* relation, const QStringList& names)
{
    return relation && relation->isListed && std::ranges::all_of(names, [relation](const QString& name) {
               const Column* column = relation->column(name);
               return column && column->readable && !column->hidden;
           });
}

template<class Value>
std::vector<const Value*> valuesUnder(const std::multimap<QString, Value>& map, const QString& key)
{
    std::vector<const Value*> values;
    for (auto [entry, end] = map.equal_range(key); entry != end; ++entry)
        values.push_back(&entry->second);
    return values;
}

} // namespace

const Column* Relation::column(const QString& columnName) const
{
    const auto found = std::ranges::find(columns, columnName, &Column::name);
    return found == columns.end() ? nullptr : &*found;
}

const Column* Relation::columnCalled(const QString& columnName) const
{
    if (const Column* exact = column(columnName))
        return exact;
    const auto found = std::ranges::find_if(columns, [&columnName](const Column& each) {
        return each.name.size() == columnName.size() && folded(each.name) == folded(columnName);
    });
    return found == columns.end() ? nullptr : &*found;
}

QStringList Relation::columnNames() const
{
    QStringList names;
    for (const Column& each : columns)
        names << each.name;
    return names;
}

QStringList Relation::hiddenColumns() const
{
    QStringList names;
    for (const Column& each : columns) {
        if (each.hidden)
            names << each.name;
    }
    return names;
}

bool Relation::hidesAny() const
{
    return std::ranges::any_of(columns, &Column::hidden);
}

bool Relation::isHidden(const QString& columnName) const
{
    const Column* own = column(columnName);
    return own && own->hidden;
}

bool Relation::isReference(const QString& columnName) const
{
    return std::ranges::any_of(foreignKeys, [&](const ForeignKey& each) { return each.from.contains(columnName); });
}

bool Relation::isAmong(const QStringList& entries, const QString& columnName) const
{
    return !entries.isEmpty()
        && (entries.contains(name + '.' + columnName, Qt::CaseInsensitive)
            || entries.contains(schemaName + '.' + ownName + '.' + columnName, Qt::CaseInsensitive));
}

void Layout::add(Relation& relation)
{
    relations[relation.name] = &relation;
    m_byOwnName.emplace(folded(relation.ownName), &relation);
}

void Layout::remove(const Relation& relation)
{
    relations.erase(relation.name);
    std::erase_if(m_byOwnName, [&relation](const auto& entry) { return entry.second == &relation; });
}

const Relation* Layout::relation(const QString& name) const
{
    const auto found = relations.find(name);
    return found == relations.end() ? nullptr : found->second;
}

std::vector<const Relation*> Layout::relationsAt(Tokens tokens, std::size_t index) const
{
    std::vector<const Relation*> found;
    if (index >= tokens.size() || tokens[index].kind == Token::Kind::Symbol)
        return found;
    const bool isQualified = index >= 2 && tokens[index - 1].is(".");
    for (auto [entry, end] = m_byOwnName.equal_range(tokens[index].name); entry != end; ++entry) {
        if (!isQualified || folded(entry->second->schemaName) == tokens[index - 2].name)
            found.push_back(entry->second);
    }
    return found;
}

std::vector<const Trigger*> Layout::triggersOn(const Relation& relation) const
{
    return valuesUnder(triggers, relation.name);
}

std::vector<const Routine*> Layout::routinesCalled(const QString& name) const
{
    return valuesUnder(routines, name);
}

QStringList Layout::hiddenNames() const
{
    QStringList names;
    for (const auto& [name, each] : relations) {
        if (!each->isView)
            names << each->hiddenColumns();
    }
    names.removeDuplicates();
    return names;
}

Ontology ontologyOf(const Layout& layout)
{
    Ontology ontology;
    for (const auto& [name, relation] : layout.relations) {
        ObjectType type{
            .name = name, .isView = relation->isView, .comment = relation->comment, .isStored = relation->isStored};
        for (const Column& column : relation->columns) {
            if (relation->isListed && column.readable && !column.hidden) {
                type.columns.push_back({column.name, column.type, !column.notNull, column.comment, column.defaultSql,
                                        column.numbered, column.computed, column.enumLabels});
            }
        }
        if (type.columns.empty())
            continue;
        if (showsAll(relation, relation->key))
            type.key = relation->key;
        ontology.types.push_back(std::move(type));
        for (const ForeignKey& key : relation->foreignKeys) {
            if (showsAll(relation, key.from) && showsAll(layout.relation(key.parent), key.to))
                ontology.links.push_back({name, key.from, key.parent, key.to});
        }
    }
    std::ranges::stable_sort(ontology.types, {}, [](const ObjectType& type) { return folded(type.name); });
    std::ranges::stable_sort(ontology.links, {}, [](const Link& link) { return folded(link.from); });
    return ontology;
}

} // namespace belay::relational
