// The schemas use no references, formats or lists of types, since some providers refuse each of those. They show one
// form of each argument; the tools accept more.

#include "app/tools/catalog/dashboards.h"
#include "app/tools/catalog/object_query.h"
#include "app/tools/catalog/tools.h"
#include "models/base/enum_names.h"

namespace belay {
namespace {

Json schemaOf(const char* type, const char* description = nullptr)
{
    Json schema = {{"type", type}};
    if (description)
        schema["description"] = description;
    return schema;
}

Json listSchema(const Json& items, const char* description = nullptr)
{
    Json schema = schemaOf("array", description);
    schema["items"] = items;
    return schema;
}

Json choiceSchema(const QStringList& choices)
{
    return {{"type", "string"}, {"enum", choices}};
}

Json objectSchema(const Json& properties, const QStringList& required = {})
{
    Json schema = {{"type", "object"}, {"properties", properties}};
    if (!required.isEmpty())
        schema["required"] = required;
    return schema;
}

/// The arguments of a tool that reads one source.
Json withSource(Json properties, const QStringList& required = {})
{
    properties["source"] = schemaOf("string", "The name of a source. Leave it out when there is only one.");
    return objectSchema(properties, required);
}

Json typeSchema()
{
    return schemaOf("string", "The name of a type, as describe_ontology gives it.");
}

/// A string, a number, a list of those, or one of `more`.
Json valueSchema(const char* description, const Json& more = Json::array())
{
    Json forms = Json::array({schemaOf("string"), schemaOf("number")});
    forms.push_back(listSchema({{"anyOf", forms}}));
    forms.insert(forms.end(), more.begin(), more.end());
    return {{"anyOf", forms}, {"description", description}};
}

ToolSpec queryObjectsSpec()
{
    const Json name = schemaOf("string");
    const Json condition = objectSchema(
        {{"field", name},
         {"op", choiceSchema(allNames<Comparison>())},
         {"value",
          valueSchema(R"(A list for in and not_in, nothing for is_null and not_null, and {"field": NAME} to compare )"
                      "with another field of the same object. like takes % and _ as wildcards. like and contains "
                      "ignore case; = does not.",
                      Json::array({objectSchema({{"field", name}}, {"field"})}))}},
        {"field", "op"});
    const Json aggregate =
        objectSchema({{"fn", choiceSchema(allNames<AggregateFunction>())},
                      {"field", schemaOf("string", "Leave it out to count objects.")},
                      {"as", schemaOf("string", "The column's name. By default FN_FIELD, or count.")}},
                     {"fn"});
    const Json order = objectSchema({{"field", schemaOf("string", "A field, or the name of an aggregate.")},
                                     {"direction", choiceSchema({"asc", "desc"})}},
                                    {"field"});
    return {
        "query_objects",
        "Lists, filters, counts or totals the objects of one type, and returns columns and rows. At most 1,000 "
        R"(rows come back, and "cut" is true if there were more, so count and add up with aggregates, not by )"
        "reading rows. For joins or OR, use run_sql.",
        withSource({{"type", typeSchema()},
                    {"fields", listSchema(name, "The fields to return. By default all. Leave it out with aggregates.")},
                    {"where", listSchema(condition, "Conditions that must all hold.")},
                    {"group_by", listSchema(name, "Return one row for each combination of these fields.")},
                    {"aggregates", listSchema(aggregate, "Computed for each group, or else over all matches.")},
                    {"order_by", listSchema(order)},
                    {"limit", schemaOf("integer", "The most rows to return.")}},
                   {"type"})};
}

ToolSpec proposeActionSpec()
{
    // Some servers read an object without properties as one that must be empty.
    Json params = schemaOf("object", "The action's parameters by name, with the types that list_actions gives.");
    params["additionalProperties"] = true;
    return {proposeActionTool,
            "Proposes a change to the data, which is the only way to make one. A person sees the exact rows that it "
            "would change and approves, edits or rejects it, so do not ask for permission first. The result gives the "
            R"(outcome: the data has changed only if "status" is "executed". If it was rejected, read "note" and do )"
            "not propose the same again. Get the actions and their parameters from list_actions.",
            objectSchema({{"action", schemaOf("string", "The name of an action.")},
                          {"params", params},
                          {"reason", schemaOf("string", "Why, in a sentence or two, for the person who decides.")}},
                         {"action", "params"})};
}

ToolSpec publishDashboardSpec()
{
    Json query = schemaOf("object", "The arguments of query_objects or of run_sql. It may give 10,000 rows.");
    query["additionalProperties"] = true;
    const Json widget = objectSchema(
        {{"type", choiceSchema(allNames<WidgetType>())},
         {"title", schemaOf("string")},
         {"query", query},
         {"unit", schemaOf("string", "For a stat or a chart: a word or a sign that follows its values.")},
         {"kind", choiceSchema(allNames<ChartKind>())},
         {"x", schemaOf("string", "For a chart: the column of labels, ISO dates or numbers.")},
         {"y", listSchema(schemaOf("string"), "For a chart: up to 12 columns of numbers; one for a pie.")},
         {"series",
          schemaOf("string", "For a bar or line chart with one y: a column whose values each get a colour.")}},
        {"type", "title", "query"});
    const Json spec = objectSchema({{"title", schemaOf("string")}, {"widgets", listSchema(widget, "From 1 to 24.")}},
                                   {"title", "widgets"});
    return {publishDashboardTool,
            "Publishes a live dashboard for the operator. Look at the data first. Each widget holds a query that is "
            "run again whenever it is shown, so never write figures into one. A stat shows the first value of the "
            "first row, and stats go first. A chart needs kind, x and y. A refusal gives the path of the mistake: "
            "mend that and call again. To revise a dashboard, give its id and its whole new spec.",
            objectSchema(
                {{"spec", spec}, {"id", schemaOf("string", "The dashboard to revise. Leave it out for a new one.")}},
                {"spec"})};
}

ToolSpec spawnAgentSpec()
{
    return {spawnAgentTool,
            "Hands a task to another agent and returns its final answer. It sees nothing of this conversation, so put "
            "all that it needs into the task. It has at most your tools. To run several at once, make all the calls "
            "in one turn. Do a small task yourself.",
            objectSchema({{"agent", schemaOf("string", "An agent's name. A new name gives a general agent.")},
                          {"task", schemaOf("string", "What to do, and what to report back.")}},
                         {"agent", "task"})};
}

ToolSpec callTowerSpec()
{
    Json why = choiceSchema({"milestone", "shared", "blocked"});
    why["description"] = "milestone: progress for the operator. shared: a note for the agent named in to. blocked: "
                         "you cannot go on without an answer to question.";
    const Json question =
        objectSchema({{"text", schemaOf("string", "One question for the operator.")},
                      {"options", listSchema(schemaOf("string"), "Short answers to choose from, if there are a few.")}},
                     {"text"});
    return {callTowerTool,
            "Posts a milestone, sends a note to another agent of this session, or asks the operator a question. With "
            "a question, the call waits and returns the answer. An answer approves no change to the data.",
            objectSchema({{"message", schemaOf("string", "What has happened, in a sentence or two.")},
                          {"why", why},
                          {"to", schemaOf("string", "The name of the agent that gets the note.")},
                          {"question", question}},
                         {"message", "why"})};
}

} // namespace

const QList<ToolSpec>& builtInTools()
{
    static const QList<ToolSpec> tools{
        {"describe_ontology",
         "Describes the data: each source's object types (tables and views) with their fields and keys, and the links "
         "(foreign keys) between them. Call it before your first query instead of guessing names. For a large "
         "database it gives only the types' names; then call it again for each type that you need.",
         withSource({{"type", schemaOf("string", "Describe only this type and its links.")}})},
        queryObjectsSpec(),
        {"get_object",
         "Gets one object by its key, with the objects that it refers to, and the number and a sample of those that "
         "refer to it. To search by any other field, use query_objects.",
         withSource(
             {{"type", typeSchema()},
              {"key", valueSchema("The key's value, or for a key of several fields a list in the key's order.")}},
             {"type", "key"})},
        {"run_sql",
         "Runs one SQL statement that only reads, for joins and whatever else query_objects cannot express. Types are "
         "tables and fields are columns; put names that hold spaces in double quotes. "
         R"(At most 1,000 rows come back, and "cut" is true if there were )"
         "more. To change data, use propose_action.",
         withSource({{"sql", schemaOf("string", "One SELECT, which may start with WITH.")}}, {"sql"})},
        {"list_actions",
         "Lists the actions that propose_action accepts, each with its parameters and the checks that it must pass. "
         "If there are none, the data cannot be changed.",
         objectSchema({{"source", schemaOf("string", "List only the actions on this source.")}})},
        proposeActionSpec(),
        {getActionTool, "Gets the present status of an action that was proposed earlier, and the rows that it changes.",
         objectSchema({{"id", schemaOf("string", "The id that propose_action returned.")}}, {"id"})},
        publishDashboardSpec(),
        {getDashboardTool, "Gets a dashboard's present spec, to revise it. Without an id, it lists the dashboards.",
         objectSchema({{"id", schemaOf("string")}})},
        spawnAgentSpec(),
        callTowerSpec(),
        {rememberTool,
         "Keeps a note that you will be given in later sessions, such as a preference of the operator or what a "
         "field means. The operator can read and clear your notes. Keep no secrets, and no figures that will change.",
         objectSchema({{"text", schemaOf("string", "One fact that stands alone, of at most 2,000 characters.")}},
                      {"text"})},
    };
    return tools;
}

} // namespace belay
