#include "app/sources/relational/labels.h"

#include "models/base/cell.h"
#include "models/base/text.h"

#include <algorithm>

namespace belay::relational {
namespace {

bool mayLabel(const Column* column)
{
    return column && column->readable && !column->hidden;
}

bool isCalled(const Relation& table, const QString& name)
{
    return folded(name) == folded(table.name) || folded(name) == folded(table.schemaName + '.' + table.ownName);
}

/// The same for "FirstName", "first_name" and "First Name".
QString bareName(const QString& name)
{
    return name.toLower().remove('_').remove(' ');
}

/// The name without the table's before it: "name" for categories.category_name, and nothing for cities.city.
QString withoutNoun(const QString& column, const QString& table)
{
    for (const auto& [plural, singular] : {std::pair("", ""), {"ies", "y"}, {"s", ""}, {"es", ""}}) {
        if (!table.endsWith(QLatin1String(plural)))
            continue;
        if (const QString noun = table.chopped(QLatin1String(plural).size()) + singular; column.startsWith(noun))
            return column.mid(noun.size());
    }
    return column;
}

QStringList guessLabel(const Relation& table)
{
    const QString noun = bareName(table.ownName);
    std::vector<std::pair<QString, QString>> candidates;
    for (const Column& column : table.columns) {
        if (mayLabel(&column) && !table.isReference(column.name) && table.key != QStringList{column.name})
            candidates.emplace_back(withoutNoun(bareName(column.name), noun), column.name);
    }
    const auto firstOf = [&candidates](std::initializer_list<const char*> names) {
        for (const char* name : names) {
            for (const auto& [bare, column] : candidates) {
                if (bare == QLatin1String(name))
                    return QStringList{column};
            }
        }
        return QStringList();
    };
    QStringList found = firstOf({"displayname", "fullname", "name", "companyname"});
    // Before "title", which for a person is a job.
    if (found.isEmpty())
        found = firstOf({"firstname", "givenname", "forename"}) + firstOf({"lastname", "familyname", "surname"});
    if (found.isEmpty()) {
        found = firstOf({"title", "label", "subject", "headline", "", "username", "login", "handle", "email",
                         "emailaddress", "number", "no", "code", "sku", "slug", "reference"});
    }
    const auto named = std::ranges::find_if(candidates, [](const auto& each) { return each.first.endsWith("name"); });
    if (found.isEmpty() && named != candidates.end())
        found << named->second;
    return found.isEmpty() ? firstOf({"item", "summary", "description"}) : found;
}

} // namespace

QStringList labelColumnsOf(const Relation& table, const SourceConfig& config)
{
    for (const auto& [name, entries] : config.labels) {
        if (!isCalled(table, name))
            continue;
        QStringList columns;
        for (const QString& entry : entries) {
            if (const Column* column = table.columnCalled(entry); mayLabel(column))
                columns << column->name;
        }
        return columns;
    }
    return guessLabel(table);
}

QString labelFrom(const Json& row, const QStringList& columns, const QStringList& hidden)
{
    constexpr qsizetype longest = 60;
    QStringList parts;
    for (const QString& column : columns) {
        if (const Json& cell = cellAt(row, column); !cell.is_null() && !cell.is_object() && !hidden.contains(column))
            parts << startOf(cellText(cell), 2 * longest);
    }
    return shortened(parts.join(' ').simplified(), longest);
}

QStringList uselessLabels(const Layout& layout, const SourceConfig& config)
{
    QStringList advice;
    for (const auto& entry : config.labels) {
        const QString& name = entry.first;
        const auto table =
            std::ranges::find_if(layout.relations, [&name](const auto& each) { return isCalled(*each.second, name); });
        if (table == layout.relations.end()) {
            advice << QString(R"("labels" names the table "%1", which does not exist.)").arg(name);
            continue;
        }
        for (const QString& column : entry.second) {
            if (const Column* found = table->second->columnCalled(column); !mayLabel(found)) {
                advice << QString(R"("labels" names %1.%2, which %3.)")
                              .arg(name, column, found ? "is hidden, and so names no row" : "does not exist");
            }
        }
    }
    return advice;
}

} // namespace belay::relational
