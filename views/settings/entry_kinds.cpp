#include "views/settings/entry_kinds.h"

namespace belay {

EntryKind EntryKinds::source()
{
    const QString column = tr("One table.column a line");
    return {"sources",
            tr("Database"),
            tr("Columns that look like secrets are hidden from models by themselves. Test lists all that are hidden."),
            {{"url", tr("A SQLite file, a PostgreSQL URL or a service's URL"), FormField::Kind::Text,
              "postgresql://belay@host/shop"},
             {"url", tr("Password"), FormField::Kind::Password, tr("Needed again whenever the address changes")},
             {"edits", tr("Let people and agents propose changes to its rows"), FormField::Kind::Flag},
             {"hide", tr("Also hide from models"), FormField::Kind::Lines, column},
             {"show", tr("Show to models, though they look like secrets"), FormField::Kind::Lines, column},
             {"ignore", tr("Busy columns, whose changes make no card stale"), FormField::Kind::Lines, column},
             {"about", tr("What a model should know of it"), FormField::Kind::Text,
              tr("For example, the fiscal year starts in April.")},
             {"notes", tr("Notes on tables and columns"), FormField::Kind::Pairs,
              tr("One a line, such as orders.total: In cents")},
             {"token", tr("A service's token"), FormField::Kind::Secret}},
            {"url"}};
}

EntryKind EntryKinds::action(const QStringList& sources)
{
    return {
        "actions",
        tr("Action"),
        tr("A change that agents and people can propose by name. It still waits for approval unless a rule allows it."),
        {{"description", tr("What it does")},
         {"source", tr("Database"), FormField::Kind::Choice, {}, sources},
         {"params", tr("Parameters"), FormField::Kind::Params, tr("One a line, such as amount: number")},
         {"effects", tr("SQL"), FormField::Kind::Sql,
          tr("For example, UPDATE orders SET refunded = :amount WHERE id = :order")},
         {"checks", tr("What must hold"), FormField::Kind::Checks,
          tr("One a line, such as It was paid: SELECT paid FROM orders WHERE id = :order")},
         {"title", tr("Its card's title"), FormField::Kind::Text, tr("For example, Refund {amount} on order {order}")}},
        {"description"}};
}

EntryKind EntryKinds::provider()
{
    return {"providers",
            tr("Model service"),
            tr("The names anthropic, openai and ollama need no address. Test lists the service's models."),
            {{"base_url", tr("Address"), FormField::Kind::Text, "http://127.0.0.1:8080/v1"},
             {"api_key_env", tr("Key"), FormField::Kind::Secret, tr("Needed again whenever the address changes")},
             {"context_tokens", tr("How many tokens its models can take"), FormField::Kind::Number},
             {"reasoning_effort",
              tr("Reasoning effort"),
              FormField::Kind::Choice,
              tr("The model's own"),
              {"", "low", "medium", "high"}}},
            {"base_url"}};
}

EntryKind EntryKinds::models()
{
    return {"models",
            tr("Default models"),
            tr("Name each as service/model. Your questions, and the rows that agents read, are sent to it."),
            {{"fast", tr("For most work"), FormField::Kind::Text, "ollama/qwen3"}, {"complex", tr("For hard work")}},
            {"fast", "complex"},
            false};
}

EntryKind EntryKinds::toolServer(bool isAtTheMachine)
{
    FormFields fields{{"url", tr("Address"), FormField::Kind::Text, "https://tools.example/mcp"},
                      {"headers/Authorization",
                       tr("Token"),
                       FormField::Kind::Secret,
                       tr("Needed again whenever the address changes"),
                       {"Bearer "}},
                      {"trusted", tr("Believe it when it says that a tool only reads"), FormField::Kind::Flag}};
    if (isAtTheMachine) {
        fields.insert(fields.end(),
                      {{"command", tr("Or a program to start")},
                       {"args", tr("Its arguments"), FormField::Kind::Lines, tr("One a line")},
                       {"disabled", tr("Switch it off"), FormField::Kind::Flag}});
    }
    return {"mcpServers",
            tr("Tool server"),
            tr("An MCP server, whose tools agents can be given."),
            fields,
            {"url", "command"}};
}

EntryKind EntryKinds::webhook()
{
    return {
        "webhooks",
        tr("Webhook"),
        tr("It is told of cards that wait, and gets no rows. Test posts a message to it."),
        {{"url", tr("Address"), FormField::Kind::Secret, tr("It works like a password, so it is not shown again")}}};
}

EntryKind EntryKinds::slack()
{
    return {"slack",
            tr("Slack"),
            tr("Cards are posted to a channel, and updated with who decided."),
            {{"channel", tr("Channel"), FormField::Kind::Text, "C0123"},
             {"bot_token", tr("The bot's token"), FormField::Kind::Secret, "xoxb-…"},
             {"buttons", tr("Let linked people decide in Slack"), FormField::Kind::Flag},
             {"app_token", tr("The app's token, for that"), FormField::Kind::Secret, "xapp-…"}},
            {"channel"},
            false,
            false};
}

EntryKind EntryKinds::retention()
{
    return {
        "retention",
        tr("Retention"),
        tr("Whatever is older goes for good, from the moment that you save. The audit stays, and so does open work."),
        {{"transcript_days", tr("Days to keep sessions"), FormField::Kind::Number, tr("For ever")},
         {"row_days", tr("Days to keep actions' rows, which an undo needs"), FormField::Kind::Number, tr("For ever")}},
        {"transcript_days", "row_days"},
        false,
        false};
}

} // namespace belay
