#pragma once

/// The tools that read a workspace's data, as models see them. models/protocol/tool_arguments.h says how to read these.

#include "app/tools/catalog/arguments.h"
#include "app/tools/catalog/object_query.h"

namespace belay::arguments {

inline Argument sourceArgument(QString& source)
{
    return {"source", source, Need::Optional, "The name of a source."};
}

inline Argument typeArgument(QString& type)
{
    return {"type", type, Need::Required, "A table or view."};
}

struct DescribeOntologyTool
{
    static constexpr auto name = "describe_ontology";
    static constexpr auto description =
        "Describes the data's types (tables and views): fields, keys, links (->), checks, the values of codes, and "
        "comments (--), which give units and meaning. Call it first, without arguments, instead of guessing. For a "
        "large database that gives only names; then use type or search.";
    Json types;
    QString search;
    Json page;
    QString source;

    ArgumentList arguments()
    {
        return {{"type", types, Need::Optional,
                 listSchema(typeSchema("string"), "Only these types, with what refers to them.")},
                {"search", search, Need::Optional, "Words to look for in names and comments."},
                {"page", page, Need::Optional, typeSchema("integer", "A result's next_page.")},
                sourceArgument(source)};
    }
};

struct FindTool
{
    static constexpr auto name = "find";
    static constexpr auto description =
        "Finds objects by a name as a person typed it, despite case, accents, word order or a misspelling, and gives "
        "their keys and fields, closest first. If several fit, do not guess which is meant.";
    QString text;
    QString type;
    QString source;

    ArgumentList arguments()
    {
        return {{"text", text, Need::Required, "The name alone."},
                {"type", type, Need::Optional, "Search only this type, in all of its text fields."},
                sourceArgument(source)};
    }
};

struct OtherField
{
    Json field;

    ArgumentList arguments() { return {{"field", field, Need::Asked, typeSchema("string")}}; }
};

struct ConditionItem
{
    QString field;
    Json op;
    Json value;
    Json values;
    QString otherField;

    /// Chat templates need one type for each argument, so a model is told of strings, though any value is read.
    ArgumentList arguments()
    {
        constexpr auto about = "Text, a number, or a day such as 2026-03-31, which means that whole day. like "
                               "takes % and _. like and contains ignore case; = does not.";
        return {{"field", field, Need::Required},
                {"op", op, Need::Asked, choiceSchema(allNames<Comparison>()), {"operator"}},
                {"value", value, Need::Optional, typeSchema("string", about)},
                {"values", values, Need::Optional, listSchema(typeSchema("string"), "For in and not_in.")},
                {"other_field", otherField, Need::Optional, "A field to compare with."}};
    }
};

struct AggregateItem
{
    Json function;
    QString field;
    Json as;

    ArgumentList arguments()
    {
        return {{"fn", function, Need::Asked, choiceSchema(allNames<AggregateFunction>()), {"function", "op"}},
                {"field", field, Need::Optional, "Leave it out to count objects."},
                {"as", as, Need::Optional, typeSchema("string", "By default FN_FIELD, or count."), {"alias", "name"}}};
    }
};

struct OrderItem
{
    QString field;
    Json direction;
    Json descending;

    ArgumentList arguments()
    {
        return {{"field", field, Need::Required, "A field, or the name of an aggregate."},
                {"direction", direction, Need::Optional, choiceSchema({"asc", "desc"}), {"dir", "order"}},
                {"desc", descending, Need::Optional, Json(), {"descending"}}};
    }
};

struct QueryObjectsTool
{
    static constexpr auto name = "query_objects";
    static constexpr auto description =
        "Lists, filters, counts or totals the objects of one type. A long result is cut, so count and add up with "
        "aggregates, not by reading rows. It has no joins and no OR.";
    QString type;
    Json fields;
    Json where;
    Json groupBy;
    Json aggregates;
    Json orderBy;
    Json limit;
    QString source;

    ArgumentList arguments()
    {
        const Json field = typeSchema("string");
        return {
            typeArgument(type),
            {"fields", fields, Need::Optional, listSchema(field, "By default all.")},
            {"where", where, Need::Optional, listSchema(objectSchema(ConditionItem().arguments()), "All must hold.")},
            {"group_by", groupBy, Need::Optional, listSchema(field)},
            {"aggregates", aggregates, Need::Optional, listSchema(objectSchema(AggregateItem().arguments()))},
            {"order_by", orderBy, Need::Optional, listSchema(objectSchema(OrderItem().arguments()))},
            {"limit", limit, Need::Optional, typeSchema("integer")},
            sourceArgument(source)};
    }
};

/// Looks up its names in the ontology.
ObjectQuery objectQueryFrom(const Ontology& ontology, const QueryObjectsTool& given);

struct GetObjectTool
{
    static constexpr auto name = "get_object";
    static constexpr auto description =
        "Gets one object by its key, with the objects that it refers to, and the number and a sample of those that "
        "refer to it.";
    QString type;
    Json key;
    QString source;

    ArgumentList arguments()
    {
        return {typeArgument(type),
                {"key", key, Need::Asked,
                 typeSchema("string", "The key's value. For a key of several fields, a JSON list in the key's order.")},
                sourceArgument(source)};
    }
};

struct RunSqlTool
{
    static constexpr auto name = "run_sql";
    static constexpr auto description =
        "Runs one SELECT, which may start with WITH. It cannot change data. A long result is cut, so count and add "
        "up in SQL. Where a column holds times, a day is >= that day AND < the next.";
    QString sql;
    Json limit;
    Json explain;
    QString source;

    ArgumentList arguments()
    {
        return {{"sql", sql, Need::Required},
                {"limit", limit, Need::Optional, typeSchema("integer", "The most rows to return, up to 1,000.")},
                {"explain", explain, Need::Optional, typeSchema("boolean", "Give its plan instead of running it.")},
                sourceArgument(source)};
    }
};

} // namespace belay::arguments
