#include "app/config/config_actions.h"

#include "app/config/config_parameters.h"
#include "app/config/message_template.h"
#include "models/base/name_lookup.h"

namespace belay {
namespace {

/// One string, or a list of its lines.
QString readSql(const Setting& sql, const QString& what)
{
    if (!sql.json().is_array())
        return sql.requiredText(what);
    QStringList lines;
    for (const Setting& line : sql.items())
        lines << line.text({});
    QString text = lines.join('\n').trimmed();
    if (text.isEmpty())
        sql.refuse("Expected " + what + '.');
    return text;
}

QString readMessage(const Setting& message, const ActionDefinition& action)
{
    QString text = message.text({}).trimmed();
    const QStringList params = namesOf(action.params);
    const QStringList lets = namesOf(action.lets);
    for (const Placeholder& placeholder : placeholdersIn(text)) {
        const QString& name = placeholder.name;
        if (!params.contains(name) && !lets.contains(name)) {
            message.refuse(QString("No parameter or let is called %1. %2 Write {{ and }} for the braces themselves.")
                               .arg(inQuotes(name), suggestion(name, params + lets)));
        }
        if (lets.contains(name) && placeholder.column.isEmpty())
            message.refuse(QString("{%1} is a row. Name one of its columns, as in {%1.id}.").arg(name));
        if (params.contains(name) && !placeholder.column.isEmpty())
            message.refuse(
                QString(R"({%1} is a parameter, and has no columns. Look its row up under "let".)").arg(name));
    }
    return text;
}

QString readActionSource(const Setting& source, const QStringList& names)
{
    if (names.isEmpty())
        source.refuse(R"(An action needs a database. Add one under "sources".)");
    return !source && names.size() == 1 ? names.front() : names[source.indexAmong(names)];
}

ActionDefinition readAction(const Setting& setting, const QStringList& sourceNames)
{
    if (setting.key() == editRowsAction)
        setting.refuseKey(R"(This name is reserved for the action that "edits": true adds. Choose another.)");
    if (setting.key().trimmed().isEmpty())
        setting.refuseKey("An action needs a name.");
    setting.allowKeys({"description", "params", "effects", "checks", "source", "let", "title"});

    ActionDefinition action{.name = setting.key(),
                            .description = setting["description"].text({}),
                            .source = readActionSource(setting["source"], sourceNames),
                            .params = readParameters(setting["params"])};
    for (const Setting& let : setting["let"].members()) {
        requireBindableName(let);
        if (namesOf(action.params).contains(let.key()))
            let.refuseKey("A parameter has this name. Choose another.");
        action.lets.push_back({let.key(), readSql(let, "a SELECT that gives one row")});
    }
    action.title = readMessage(setting["title"], action);
    for (const Setting& check : setting["checks"].items()) {
        check.allowKeys({"name", "sql", "else"});
        action.checks.push_back({check["name"].requiredText("what must hold, in words"),
                                 readSql(check["sql"], "a SELECT whose first value is true or false"),
                                 readMessage(check["else"], action)});
    }
    for (const Setting& effect : setting["effects"].items())
        action.effects << readSql(effect, "an INSERT, UPDATE or DELETE");
    if (action.effects.isEmpty())
        setting["effects"].refuse("Expected a list with at least one INSERT, UPDATE or DELETE.");
    return action;
}

} // namespace

std::vector<ActionDefinition> readActions(const Setting& actions, const std::vector<SourceConfig>& sources)
{
    const QStringList sourceNames = namesOf(sources);
    std::vector<ActionDefinition> definitions;
    for (const Setting& action : actions.members())
        definitions.push_back(readAction(action, sourceNames));
    return definitions;
}

} // namespace belay
