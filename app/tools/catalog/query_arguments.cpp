#include "app/tools/catalog/field_kinds.h"
#include "app/tools/catalog/read_tool_definitions.h"
#include "models/base/cell.h"
#include "models/base/enum_names.h"
#include "models/base/name_lookup.h"

#include <QRegularExpression>

#include <map>

namespace belay {
namespace {

using namespace arguments;

/// Splits "a, b" too, unless a field has that very name.
std::vector<Json> listedNames(const ObjectType& type, const Json& value)
{
    std::vector<Json> items = itemsOf(value);
    if (items.size() != 1 || !items[0].is_string() || indexOfName(namesOf(type.columns), stringIn(items[0])))
        return items;
    Json parts = Json::array();
    for (const QString& part : stringIn(items[0]).split(','))
        parts.emplace_back(part.trimmed());
    return itemsOf(parts);
}

QString fieldIn(const ObjectType& type, const Json& value, const char* argument)
{
    if (!value.is_string())
        refuseValue(argument, "the name of a field", value);
    return fieldNamed(type, stringIn(value)).name;
}

Comparison comparisonIn(const Json& value)
{
    using enum Comparison;
    static const std::map<QString, Comparison> spellings{
        {"==", Equal},    {"eq", Equal},     {"equals", Equal}, {"is", Equal},        {"<>", NotEqual},
        {"ne", NotEqual}, {"neq", NotEqual}, {"lt", Less},      {"is_not", NotEqual}, {"not_equals", NotEqual},
        {"lte", AtMost},  {"le", AtMost},    {"gt", Greater},   {"gte", AtLeast},     {"is_not_null", NotNull},
        {"ge", AtLeast},  {"nin", NotIn},    {"ilike", Like}};
    if (value.is_null())
        return Equal;
    const QString name = stringIn(value).simplified().toLower().replace(' ', '_');
    if (const auto comparison = enumNamed<Comparison>(name))
        return *comparison;
    const auto found = spellings.find(name);
    if (found == spellings.end())
        refuseValue("op", "one of " + allNames<Comparison>().join(", "), value);
    return found->second;
}

/// A field with no declared type, such as one that a view computes, converts nothing before it compares: there 2 is
/// less than "1". A model cannot know which form such a field holds, so both must work.
void matchNumbersInEitherForm(ObjectQuery::Condition& condition)
{
    using enum Comparison;
    if (condition.op == In || condition.op == NotIn) {
        for (const Json& cell : Json(condition.value)) {
            if (Json other = otherSpelling(cell); !other.is_null())
                condition.value.push_back(std::move(other));
        }
    } else if (const Json other = otherSpelling(condition.value); other.is_null()) {
        return;
    } else if (condition.op == Equal || condition.op == NotEqual) {
        condition.op = condition.op == Equal ? In : NotIn;
        condition.value = Json::array({condition.value, other});
    } else {
        condition.asNumbers = true;
    }
}

/// A BOOLEAN of SQLite's may hold the word itself, which has become a number by now.
void matchTruthsAsWords(ObjectQuery::Condition& condition, const Json& given)
{
    using enum Comparison;
    const Comparison op = condition.op;
    if (op != Equal && op != NotEqual && op != In && op != NotIn)
        return;
    for (const Json& item : itemsOf(unwrapped(given))) {
        if (const QString word = stringIn(item).toLower(); word != "true" && word != "false")
            continue;
        if (!condition.value.is_array())
            condition.value = Json::array({condition.value});
        condition.value.push_back(item);
        condition.op = op == Equal || op == In ? In : NotIn;
    }
}

/// SQLite reads "1997" as a number there, and holds every date written as text to be greater than any number.
void refuseBareYear(const Field& field, const Json& cell)
{
    static const QRegularExpression dated("DATE|TIME", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression year(R"(^[12]\d{3}$)");
    if (field.type.contains(dated) && cellText(cell).contains(year))
        refuseValue("value", QString(R"(a whole date such as "%1-01-01")").arg(cellText(cell)), cell);
}

ObjectQuery::Condition conditionOn(const ObjectType& type, const QString& name, Comparison op, const Json& value)
{
    using enum Comparison;
    const Field& field = fieldNamed(type, name);
    ObjectQuery::Condition condition{.field = field.name, .op = op, .fieldType = field.type};
    if (op == IsNull || op == NotNull) {
        if (value == false)
            refuse(R"(is_null and not_null take no "value". Use the one that you mean.)");
        return condition;
    }
    if (op == Like || op == Contains) {
        if (!value.is_string() && !value.is_number())
            refuseValue("value", "a string for " + nameOf(op), value);
        condition.value = value.is_string() ? value : Json(toText(value));
        return condition;
    }
    if (op == In || op == NotIn) {
        const Json list = unwrapped(value);
        if (!list.is_array())
            refuseValue("values", "a list of values for " + nameOf(op), value);
        condition.value = Json::array();
        for (const Json& item : itemsOf(list))
            condition.value.push_back(cellFor(field, item, "value"));
    } else if (value.is_null()) {
        if (op != Equal && op != NotEqual)
            refuseValue("value", "a string or a number for " + nameOf(op), value);
        condition.op = op == Equal ? IsNull : NotNull;
    } else if (value.contains("field")) {
        condition.otherField = fieldIn(type, readAs<OtherField>(value, "key of a value called").field, "field");
    } else {
        condition.value = cellFor(field, value, "value");
        refuseBareYear(field, condition.value);
        // PostgreSQL would read the value as one of the field's own type, which 2.5 is not.
        condition.asNumbers = condition.value.is_number_float() && field.type.contains("int");
    }
    condition.takesWholeDays = true;
    if (holdsTruths(field))
        matchTruthsAsWords(condition, value);
    if (field.type.isEmpty())
        matchNumbersInEitherForm(condition);
    return condition;
}

/// Some models fill in every key, so an empty one counts as left out.
Json comparandIn(const ConditionItem& given, Comparison op)
{
    const bool hasValue = !given.value.is_null() && given.value != Json("");
    const bool hasList = !given.values.empty();
    if ((hasValue && hasList) || ((hasValue || hasList) && !given.otherField.isEmpty()))
        refuse(R"(Give only one of "value", "values" and "other_field".)");
    if (!given.otherField.isEmpty())
        return {{"field", given.otherField}};
    const bool takesList = op == Comparison::In || op == Comparison::NotIn;
    if (hasList && !takesList)
        refuse(R"("values" is for in and not_in. Use one of those, or give one "value".)");
    return takesList && !hasValue && !given.values.is_null() ? given.values : given.value;
}

std::vector<ObjectQuery::Condition> conditionsIn(const ObjectType& type, const Json& where)
{
    std::vector<ObjectQuery::Condition> conditions;
    for (const Json& item : itemsOf(where)) {
        if (!item.is_object())
            refuseValue("where", R"(a list of {"field", "op", "value"})", item);
        if (!item.contains("field") && !item.contains("op")) {
            for (const auto& pair : item.items()) {
                const Comparison op = pair.value().is_array() ? Comparison::In : Comparison::Equal;
                conditions.push_back(conditionOn(type, exactText(pair.key()), op, pair.value()));
            }
            continue;
        }
        const auto given = readAs<ConditionItem>(item, "key of a condition called");
        const Comparison op = comparisonIn(given.op);
        const Json value = comparandIn(given, op);
        if (value.is_null() && !item.contains("value") && op != Comparison::IsNull && op != Comparison::NotNull)
            refuseValue("value", "what to compare the field with", Json());
        conditions.push_back(conditionOn(type, given.field, op, value));
    }
    return conditions;
}

/// "sum(price)" as {"fn": "sum", "field": "price"}.
Json aggregateFromCall(const QString& text)
{
    static const QRegularExpression call(R"(^(\w+)\s*\((.*)\)$)");
    const QRegularExpressionMatch match = call.match(text.trimmed());
    return {{"fn", match.hasMatch() ? match.captured(1) : text}, {"field", match.captured(2).trimmed()}};
}

ObjectQuery::Aggregate aggregateIn(const ObjectType& type, const Json& given)
{
    const auto item = readAs<AggregateItem>(given.is_string() ? aggregateFromCall(stringIn(given)) : given,
                                            "key of an aggregate called");
    const auto function = enumNamed<AggregateFunction>(stringIn(item.function).toLower());
    if (!function)
        refuseValue("fn", "one of " + allNames<AggregateFunction>().join(", "), item.function);

    ObjectQuery::Aggregate aggregate{.function = *function, .name = stringIn(item.as)};
    const bool countsObjects = *function == AggregateFunction::Count && (item.field.isEmpty() || item.field == "*");
    if (!countsObjects && item.field.isEmpty())
        refuseValue("field", "a string that is not empty", Json());
    if (!countsObjects)
        aggregate.field = fieldNamed(type, item.field).name;
    if (aggregate.name.isEmpty())
        aggregate.name = nameOf(*function) + (aggregate.field.isEmpty() ? QString() : '_' + aggregate.field);
    return aggregate;
}

void readColumns(ObjectQuery& query, const ObjectType& type, const QueryObjectsTool& given)
{
    for (const Json& item : itemsOf(given.aggregates))
        query.aggregates.push_back(aggregateIn(type, item));
    QStringList groups;
    for (const Json& item : listedNames(type, given.groupBy))
        groups << fieldIn(type, item, "group_by");
    query.grouped = !groups.isEmpty() || !query.aggregates.empty();

    QStringList fields;
    for (const Json& item : listedNames(type, given.fields)) {
        if (item == "*" && !query.grouped)
            fields << namesOf(type.columns);
        else if (!namesOf(query.aggregates).contains(stringIn(item)))
            fields << fieldIn(type, item, "fields");
    }
    if (!query.grouped) {
        if (!fields.isEmpty())
            query.fields = fields;
        return;
    }
    for (const QString& field : fields) {
        if (!groups.contains(field))
            refuse(inQuotes(field)
                   + R"( has no single value in a group. Add it to "group_by", or drop it from "fields".)");
    }
    query.fields = groups;
    query.orderBy.clear();
    for (const QString& field : groups)
        query.orderBy.push_back({field});
    if (QStringList columns = groups + namesOf(query.aggregates); columns.removeDuplicates() > 0)
        refuse(R"(Two columns would have the same name. Name each field once, and give aggregates their own "as".)");
}

bool isDescending(const Json& direction)
{
    const QString word = stringIn(direction).toLower();
    if (!direction.is_null() && !QStringList{"asc", "ascending", "desc", "descending"}.contains(word))
        refuseValue("direction", R"("asc" or "desc")", direction);
    return word.startsWith("desc");
}

ObjectQuery::Order orderIn(const Json& item, const QStringList& sortable)
{
    if (item.is_object() && item.size() == 1 && !item.contains("field"))
        return {exactText(item.begin().key()), isDescending(item.front())};
    if (!item.is_string()) {
        const auto given = readAs<OrderItem>(item, "key of an order called");
        if (!given.descending.is_null() && !given.descending.is_boolean())
            refuseValue("desc", "true or false", given.descending);
        return {given.field, isDescending(given.direction) || given.descending == true};
    }
    const QString text = stringIn(item);
    const QString lastWord = text.section(' ', -1).toLower();
    if (indexOfName(sortable, text))
        return {text};
    if (lastWord == "asc" || lastWord == "desc")
        return {text.section(' ', 0, -2).trimmed(), lastWord == "desc"};
    return {text.startsWith('-') ? text.mid(1) : text, text.startsWith('-')};
}

void readOrder(ObjectQuery& query, const ObjectType& type, const Json& orderBy)
{
    const QStringList sortable = query.grouped ? query.fields + namesOf(query.aggregates) : namesOf(type.columns);
    std::vector<ObjectQuery::Order> orders;
    for (const Json& item : listedNames(type, orderBy)) {
        const ObjectQuery::Order order = orderIn(item, sortable);
        const auto index = indexOfName(sortable, order.name);
        if (!index)
            throw unknownName("column to order by called", order.name, sortable);
        orders.push_back({sortable[*index], order.descending});
    }
    // The default order stays behind them, so that ties always come out the same way.
    query.orderBy.insert(query.orderBy.begin(), orders.begin(), orders.end());
    for (ObjectQuery::Order& order : query.orderBy)
        order.mayBeNull = namesOf(query.aggregates).contains(order.name) || fieldNamed(type, order.name).nullable;
}

} // namespace

ObjectQuery arguments::objectQueryFrom(const Ontology& ontology, const QueryObjectsTool& given)
{
    const ObjectType& type = typeNamed(ontology, given.type);
    if (type.columns.empty())
        refuse(inQuotes(type.name) + " has no field that can be read.");
    ObjectQuery query = allObjects(type);
    query.where = conditionsIn(type, given.where);
    readColumns(query, type, given);
    readOrder(query, type, given.orderBy);
    query.limit = positiveNumberIn(given.limit, "limit");
    return query;
}

Result<ObjectQuery> readObjectQuery(const Ontology& ontology, const Json& arguments)
{
    return caught([&] { return objectQueryFrom(ontology, readAs<QueryObjectsTool>(arguments)); });
}

} // namespace belay
