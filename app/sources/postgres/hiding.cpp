#include "app/sources/postgres/hiding.h"

#include "app/sources/relational/exposure.h"
#include "app/sources/relational/hiding.h"

#include <algorithm>

namespace belay::postgres {
namespace {

/// The places in the view's list of those that merely pass on one of the `secrets`. Empty if it does more with one.
std::optional<std::set<std::size_t>> placesPassingOn(Tokens query, const std::set<QString>& secrets)
{
    if (!isAt(query, 0, {"select"}) || isAt(query, 1, {"distinct"})
        || findWord(query, {"union", "intersect", "except"}) < query.size())
        return std::nullopt;
    const auto mentionsAny = [&secrets](Tokens part) {
        return std::ranges::any_of(secrets, [part](const QString& name) { return mentions(part, name); });
    };
    const std::size_t from = findWord(query, {"from"});
    const std::vector<Tokens> items = split(between(query, 1, from), {","});
    std::set<std::size_t> places;
    for (std::size_t place = 0; place < items.size(); ++place) {
        const Tokens value = items[place].first(findWord(items[place], {"as"}));
        if (!mentionsAny(value))
            continue;
        if (value.size() != 1 && !(value.size() == 3 && value[1].is(".")))
            return std::nullopt;
        places.insert(place);
    }
    return mentionsAny(query.subspan(from)) ? std::nullopt : std::optional(places);
}

/// PostgreSQL records what a view needs as a whole, not what each of its columns does. So one that does anything with a
/// hidden column but show it is hidden whole.
std::set<std::size_t> hiddenPlacesOf(Connection& connection, const Schema& schema, const Table& view)
{
    std::set<QString> secrets;
    bool isWhole =
        std::ranges::any_of(view.calls, [&](const QString& name) { return callReadsHidden(schema, folded(name)); });
    for (const auto& [oid, column] : view.inputs.columns) {
        const Table& input = *schema.find(oid);
        const bool isAllHidden = input.isView && std::ranges::all_of(input.columns, &Column::hidden);
        isWhole = isWhole || isAllHidden || (view.inputs.takesWholeRows && input.hidesAny());
        if (input.isHidden(column))
            secrets.insert(column);
    }
    if (!isWhole && secrets.empty())
        return {};
    if (!isWhole) {
        const QString query = stringIn(connection.value("SELECT pg_get_viewdef($1::oid)", Json::array({view.oid})));
        if (const auto places = placesPassingOn(tokenize(query, Lexicon::Postgres), secrets);
            places && !places->empty())
            return *places;
    }
    std::set<std::size_t> all;
    while (all.size() < view.columns.size())
        all.insert(all.size());
    return all;
}

/// What a trigger writes to a simple view ends up in its table.
bool hideBehind(const Table& view, const std::set<std::size_t>& ownPlaces, Schema& schema)
{
    bool hidMore = false;
    for (std::size_t place = 0; place < view.columns.size(); ++place) {
        const Column& copy = view.columns[place];
        const auto isSame = [&copy](const auto& input) { return input.second == copy.name; };
        const bool isRenamed = std::ranges::none_of(view.inputs.columns, isSame);
        for (const auto& [oid, name] :
             copy.hidden && !ownPlaces.contains(place) ? view.inputs.columns : ViewInputs().columns) {
            for (Column& column : schema.tables.at(oid).columns) {
                if (column.name == name && (isRenamed ? !view.column(name) : name == copy.name))
                    hidMore = !std::exchange(column.hidden, true) || hidMore;
            }
        }
    }
    return hidMore;
}

bool spreadHiding(Connection& connection, Schema& schema)
{
    bool hidMore = false;
    for (auto& [oid, table] : schema.tables) {
        const std::set<std::size_t> places =
            table.isView ? hiddenPlacesOf(connection, schema, table) : std::set<std::size_t>();
        hidMore = (table.isView && hideBehind(table, places, schema)) || hidMore;
        for (std::size_t place = 0; place < table.columns.size(); ++place) {
            Column& column = table.columns[place];
            const auto hidesIt = [&](Oid relative) {
                const Table* other = schema.find(relative);
                return other && other->isHidden(column.name);
            };
            if (places.contains(place) || std::ranges::any_of(table.parents, hidesIt)
                || std::ranges::any_of(table.children, hidesIt))
                hidMore = !std::exchange(column.hidden, true) || hidMore;
        }
    }
    return hidMore;
}

} // namespace

void hideColumns(Connection& connection, Schema& schema, const SourceConfig& config)
{
    relational::hideColumns(schema, config, [&] { return spreadHiding(connection, schema); });
}

QStringList hiddenColumnsOpenTo(Connection& reader, const Schema& schema)
{
    Json hidden = Json::array();
    for (const auto& [oid, table] : schema.tables) {
        for (const QString& column : table.isView || !table.isListed ? QStringList() : table.hiddenColumns())
            hidden.push_back(Json::array({table.schemaName, table.ownName, column, table.name + '.' + column}));
    }
    return reader.texts(R"(
        SELECT h->>3 FROM json_array_elements($1::json) h
        JOIN pg_namespace n ON n.nspname = h->>0
        JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = h->>1
        JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = h->>2
        WHERE has_column_privilege(a.attrelid, a.attnum, 'SELECT') ORDER BY 1)",
                        Json::array({toText(hidden)}));
}

} // namespace belay::postgres
