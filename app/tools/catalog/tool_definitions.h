#pragma once

/// The tools on a workspace's data, as models see them. models/protocol/tool_arguments.h says how to read these.

#include "app/tools/catalog/arguments.h"
#include "app/tools/catalog/dashboards.h"
#include "app/tools/catalog/read_tool_definitions.h"
#include "app/tools/catalog/tools.h"

namespace belay::arguments {

/// Some servers read an object without properties as one that must be empty.
inline Json openObjectSchema(const char* about)
{
    Json schema = typeSchema("object", about);
    schema["additionalProperties"] = true;
    return schema;
}

struct ListActionsTool
{
    static constexpr auto name = "list_actions";
    static constexpr auto description =
        "Lists the actions that propose_action accepts, with their parameters and checks.";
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
inline ArgumentList rowActionKeys()
{
    return {{"action", Need::Required, typeSchema("string")},
            {"params", Need::Required, openObjectSchema("A column for each parameter.")}};
}

inline ArgumentList filterKeys()
{
    return {{"name", Need::Required, typeSchema("string")},
            {"type", Need::Required, choiceSchema(allNames<FilterType>())},
            {"default", Need::Optional,
             typeSchema("string", R"(For days also 2026-07, A..B, "last 30 days", "this month".)")},
            {"options", Need::Optional, openObjectSchema("For a choice: a query of values, and perhaps labels.")}};
}

inline ArgumentList widgetKeys()
{
    return {
        {"type", Need::Required, choiceSchema(allNames<WidgetType>())},
        {"title", Need::Required, typeSchema("string")},
        {"query", Need::Required,
         openObjectSchema(R"({"sql": …}, or the arguments of query_objects. Up to 10,000 rows.)")},
        {"source", Need::Optional, Json()},
        {"unit", Need::Optional,
         typeSchema("string", "For a stat or a chart: a word or a sign that follows its values.")},
        {"kind", Need::Optional, choiceSchema(allNames<ChartKind>())},
        {"x", Need::Optional, typeSchema("string", "For a chart: the column of labels, ISO dates or numbers.")},
        {"y", Need::Optional,
         listSchema(typeSchema("string"), "For a chart: up to 12 columns of numbers; one for a pie.")},
        {"series", Need::Optional,
         typeSchema("string", "For a bar or line chart with one y: a column whose values each get a colour.")},
        {"stacked", Need::Optional, typeSchema("boolean")},
        {"filter", Need::Optional, typeSchema("string", "For a chart: the filter that a click sets.")},
        {"format", Need::Optional,
         typeSchema("string", "integer, decimal:2, percent (of 1) or currency:EUR (not cents).")},
        {"formats", Need::Optional, openObjectSchema("For a table: a format by column.")},
        {"compare", Need::Optional,
         typeSchema("boolean", "For a stat: with the date_range before, or its second column.")},
        {"opens", Need::Optional, typeSchema("string", "For a table of SQL: the type that a click on a row opens.")},
        {"actions", Need::Optional, listSchema(objectSchema(rowActionKeys()), "For a table: buttons on each row.")},
        {"width", Need::Optional, typeSchema("integer", "1 to 4 quarters.")}};
}

inline ArgumentList specKeys()
{
    return {{"title", Need::Required, typeSchema("string")},
            {"filters", Need::Optional,
             listSchema(objectSchema(filterKeys()),
                        "Queries get each as :name, NULL if unset. A date_range gives "
                        ":name_from, :name_to and :name_after, the day after it.")},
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
                {"id", id.text, Need::Optional, "The dashboard to revise."}};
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
