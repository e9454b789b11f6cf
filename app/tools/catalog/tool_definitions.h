#pragma once

/// The tools on a workspace's data, as models see them. models/protocol/tool_arguments.h says how to read these.

#include "app/tools/catalog/arguments.h"
#include "app/tools/catalog/dashboards.h"
#include "app/tools/catalog/object_query.h"
#include "app/tools/catalog/tools.h"

namespace belay::arguments {

inline Argument sourceArgument(QString& source)
{
    return {"source", source, Need::Optional, "The name of a source. Leave it out when there is only one."};
}

inline Argument typeArgument(QString& type)
{
    return {"type", type, Need::Required, "The name of a type, as describe_ontology gives it."};
}

/// A string, a number, a list of those, or one of `more`.
inline Json valueSchema(const char* about, const Json& more = Json::array())
{
    Json forms = Json::array({typeSchema("string"), typeSchema("number")});
    forms.push_back(listSchema({{"anyOf", forms}}));
    forms.insert(forms.end(), more.begin(), more.end());
    return {{"anyOf", forms}, {"description", about}};
}

/// Some servers read an object without properties as one that must be empty.
inline Json openObjectSchema(const char* about)
{
    Json schema = typeSchema("object", about);
    schema["additionalProperties"] = true;
    return schema;
}

struct DescribeOntologyTool
{
    static constexpr auto name = "describe_ontology";
    static constexpr auto description =
        "Describes the data: each source's object types (tables and views) with their fields and keys, and the links "
        "(foreign keys) between them. Call it before your first query instead of guessing names. For a large "
        "database it gives only the types' names; then call it again for each type that you need.";
    QString type;
    QString source;

    ArgumentList arguments()
    {
        return {{"type", type, Need::Optional, "Describe only this type and its links."}, sourceArgument(source)};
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

    ArgumentList arguments()
    {
        constexpr auto about =
            R"(A list for in and not_in, nothing for is_null and not_null, and {"field": NAME} to compare )"
            "with another field of the same object. like takes % and _ as wildcards. like and contains "
            "ignore case; = does not.";
        return {{"field", field, Need::Required},
                {"op", op, Need::Asked, choiceSchema(allNames<Comparison>()), {"operator"}},
                {"value", value, Need::Optional,
                 valueSchema(about, Json::array({objectSchema(OtherField().arguments())}))}};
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
                {"as",
                 as,
                 Need::Optional,
                 typeSchema("string", "The column's name. By default FN_FIELD, or count."),
                 {"alias", "name"}}};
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
        "Lists, filters, counts or totals the objects of one type, and returns columns and rows. At most 1,000 "
        R"(rows come back, and "cut" is true if there were more, so count and add up with aggregates, not by )"
        "reading rows. For joins or OR, use run_sql.";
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
        return {typeArgument(type),
                {"fields", fields, Need::Optional,
                 listSchema(field, "The fields to return. By default all. Leave it out with aggregates.")},
                {"where", where, Need::Optional,
                 listSchema(objectSchema(ConditionItem().arguments()), "Conditions that must all hold.")},
                {"group_by", groupBy, Need::Optional,
                 listSchema(field, "Return one row for each combination of these fields.")},
                {"aggregates", aggregates, Need::Optional,
                 listSchema(objectSchema(AggregateItem().arguments()),
                            "Computed for each group, or else over all matches.")},
                {"order_by", orderBy, Need::Optional, listSchema(objectSchema(OrderItem().arguments()))},
                {"limit", limit, Need::Optional, typeSchema("integer", "The most rows to return.")},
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
        "refer to it. To search by any other field, use query_objects.";
    QString type;
    Json key;
    QString source;

    ArgumentList arguments()
    {
        return {typeArgument(type),
                {"key", key, Need::Asked,
                 valueSchema("The key's value, or for a key of several fields a list in the key's order.")},
                sourceArgument(source)};
    }
};

struct RunSqlTool
{
    static constexpr auto name = "run_sql";
    static constexpr auto description =
        "Runs one SQL statement that only reads, for joins and whatever else query_objects cannot express. Types are "
        "tables and fields are columns; put names that hold spaces in double quotes. "
        R"(At most 1,000 rows come back, and "cut" is true if there were )"
        "more. To change data, use propose_action.";
    QString sql;
    QString source;

    ArgumentList arguments()
    {
        return {{"sql", sql, Need::Required, "One SELECT, which may start with WITH."}, sourceArgument(source)};
    }
};

struct ListActionsTool
{
    static constexpr auto name = "list_actions";
    static constexpr auto description =
        "Lists the actions that propose_action accepts, each with its parameters and the checks that it must pass. "
        "If there are none, the data cannot be changed.";
    QString source;

    ArgumentList arguments() { return {{"source", source, Need::Optional, "List only the actions on this source."}}; }
};

struct ProposeActionTool
{
    static constexpr auto name = proposeActionTool;
    static constexpr auto description =
        "Proposes a change to the data, which is the only way to make one. A person sees its exact rows and approves, "
        "edits or rejects it, so do not ask for permission first. It returns after the decision, or when they have a "
        R"(question. The data has changed only if "status" is "executed". If it was rejected, read "note" and do )"
        "not propose the same again.";
    static constexpr auto descriptionForClients =
        "Proposes a change to the data, which is the only way to make one. A person sees its exact rows in Belay and "
        "approves, edits or rejects it, so do not ask for permission first. Unless a rule decides it, it returns at "
        R"(once with "status" "proposed", an id and the rows, and nothing has changed yet: call get_action with )"
        R"(wait_seconds for the outcome. The data has changed only once "status" is "executed". If it was rejected, )"
        R"(read "note" and do not propose the same again.)";
    QString action;
    Json params;
    QString reason;
    QString title;
    bool dryRun = false;
    std::optional<qint64> expectRows;
    ActionId replaces;

    ArgumentList arguments()
    {
        return {
            {"action", action, Need::Required,
             R"(A name from list_actions. Or "undo", with params {"id": …} of an action that you proposed.)"},
            {"params", params, Need::Asked, openObjectSchema("The action's parameters by name.")},
            {"reason", reason, Need::Optional, "Why, in a sentence or two, for the person who decides."},
            {"title", title, Need::Optional, "A few words to head its card."},
            {"dry_run", dryRun, "Only show you the rows. No person sees it."},
            {"expect_rows", expectRows,
             "How many rows you mean to change, without triggers and cascades. Any other number comes back to you."},
            {"replaces", replaces.text, Need::Optional, "The id of your undecided proposal that this corrects."}};
    }
};

/// A spec is read by `checkDashboard`, whose refusals give the path of the fault.
inline ArgumentList widgetKeys()
{
    return {{"type", Need::Required, choiceSchema(allNames<WidgetType>())},
            {"title", Need::Required, typeSchema("string")},
            {"query", Need::Required,
             openObjectSchema("The arguments of query_objects or of run_sql. It may give 10,000 rows.")},
            {"source", Need::Optional, Json()},
            {"unit", Need::Optional,
             typeSchema("string", "For a stat or a chart: a word or a sign that follows its values.")},
            {"kind", Need::Optional, choiceSchema(allNames<ChartKind>())},
            {"x", Need::Optional, typeSchema("string", "For a chart: the column of labels, ISO dates or numbers.")},
            {"y", Need::Optional,
             listSchema(typeSchema("string"), "For a chart: up to 12 columns of numbers; one for a pie.")},
            {"series", Need::Optional,
             typeSchema("string", "For a bar or line chart with one y: a column whose values each get a colour.")}};
}

inline ArgumentList specKeys()
{
    return {{"title", Need::Required, typeSchema("string")},
            {"widgets", Need::Required, listSchema(objectSchema(widgetKeys()), "From 1 to 24.")}};
}

struct PublishDashboardTool
{
    static constexpr auto name = publishDashboardTool;
    static constexpr auto description =
        "Publishes a live dashboard for the operator. Look at the data first. Each widget holds a query that is "
        "run again whenever it is shown, so never write figures into one. A stat shows the first value of the "
        "first row, and stats go first. A chart needs kind, x and y. The result says what each widget shows, "
        "so check it. A refusal lists every mistake by its path. To revise a dashboard, give its id and its whole new "
        "spec.";
    Json spec;
    DashboardId id;

    ArgumentList arguments()
    {
        return {{"spec", spec, Need::Asked, objectSchema(specKeys())},
                {"id", id.text, Need::Optional, "The dashboard to revise. Leave it out for a new one."}};
    }
};

struct GetDashboardTool
{
    static constexpr auto name = getDashboardTool;
    static constexpr auto description =
        "Gets a dashboard's present spec, to revise it. Without an id, it lists the dashboards.";
    DashboardId id;

    ArgumentList arguments() { return {{"id", id.text, Need::Optional}}; }
};

} // namespace belay::arguments
