#include "app/agents/offline/proposals.h"

#include "app/agents/offline/markdown.h"
#include "models/base/cell.h"
#include "models/base/text.h"

#include <map>

namespace belay::offline {
namespace {

/// Anything that does not fit the parameter's type stays text, and the tool then says what was expected.
Json parameterValue(const Json& parameter, const Word& word)
{
    const Json& type = member(parameter, "type");
    if (const auto number = numberIn(word.text); number && (type == "integer" || type == "number"))
        return *number;
    if (const auto truth = truthIn(word.text); truth && type == "boolean")
        return *truth;
    return word.text;
}

/// Reads any mix of "units=20", "units 20" and "20 units".
Result<Json> readParameters(const Json& parameters, Words words)
{
    const QStringList names = stringsIn(parameters, "name");
    Json values = Json::object();
    while (!words.atEnd()) {
        const Words start = words;
        std::vector<qsizetype> matches = words.acceptName(names);
        if (matches.empty() && words.accept(",|and|with|for|of|the") && !words.atEnd())
            continue;
        Word value;
        if (!matches.empty()) {
            words.accept("=|is");
            value = words.take();
        } else if (value = words.take(); numberIn(value.text)) {
            matches = words.acceptName(names);
        }
        if (matches.size() != 1 || (value.text.isEmpty() && !value.quoted))
            return notUnderstood(start.rest());
        const QString& name = names[matches.front()];
        if (values.contains(name.toStdString()))
            return cannot(QString("You gave %1 twice.").arg(name));
        values[name.toStdString()] = parameterValue(parameters[matches.front()], value);
    }
    return values;
}

Answer proposeFrom(Turn& turn, const Json& action, const Words& words)
{
    const Json& parameters = member(action, "params");
    const QString usage = QString(" Say it all at once, like this: %1").arg(usageOf(action));
    Result<Json> values = readParameters(parameters, words);
    // In "restock product 11", the last word of the name "restock_product" also names a parameter.
    if (!values) {
        if (const Result<Json> shared = readParameters(parameters, words.oneBack()))
            values = shared;
    }
    if (!values)
        return cannot(values.error().message + usage + " (put a value of several words in quotes).");

    QStringList missing;
    for (const Json& parameter : parameters) {
        const QString name = stringIn(member(parameter, "name"));
        if (member(parameter, "required") == true && !values->contains(name.toStdString()))
            missing << name;
    }
    if (!missing.isEmpty())
        return cannot(QString("To propose that I still need %1.").arg(listed(missing)) + usage);
    return propose(turn, stringIn(member(action, "name")), *values);
}

QString assignments(const Json& values)
{
    QStringList parts;
    for (const auto& item : values.items())
        parts << exactText(item.key()) + '=' + valueText(item.value());
    return parts.join(", ");
}

QString changesTable(const Json& outcome)
{
    const Json& changes = member(outcome, "changes");
    Json rows = Json::array();
    for (const Json& change : changes) {
        const Json& table = member(change, "table");
        const QString key = keyText(member(change, "key"));
        const Json& before = member(change, "before");
        const Json& after = member(change, "after");
        if (!before.is_object() || !after.is_object()) {
            rows.push_back(Json::array(
                {table, key, after.is_object() ? "new row" : "row deleted", assignments(before), assignments(after)}));
            continue;
        }
        for (const auto& item : after.items()) {
            if (const Json& old = member(before, item.key().c_str()); old != item.value())
                rows.push_back(Json::array({table, key, item.key(), old, item.value()}));
        }
    }
    if (rows.empty())
        return {};
    QString text = markdownTable(Json::array({"table", "row", "change", "before", "after"}), rows);
    if (const Json& count = member(outcome, "change_count"); count.is_number_integer() && count > changes.size())
        text += QString("\n\nThis shows %1 of %2.")
                    .arg(QString::number(changes.size()), counted(count.get<qint64>(), "row"));
    return text;
}

QString reportOutcome(const Json& outcome)
{
    static const std::map<QString, const char*> endings{
        {"executed", "was approved and executed."},
        {"rejected", "was rejected, so nothing was changed."},
        {"expired", "expired before it could run, so nothing was changed."},
        {"withdrawn", "was withdrawn, so nothing was changed."},
        {"failed", "failed."},
        {"stale", "went stale: the data changed after its preview, so nothing was written."},
        {"unknown", "was sent, but whether it ran is unknown. Check the data before you try again."}};
    const auto text = [&outcome](const char* key) { return escaped(stringIn(member(outcome, key))); };
    const auto ending = endings.find(text("status"));
    const bool executed = text("status") == "executed";

    QStringList sentences{
        QString("The proposal %1 %2")
            .arg(text("action"), ending == endings.end() ? QString("is now %1.").arg(text("status")) : ending->second)};
    if (member(outcome, "edited") == true)
        sentences << QString("It was edited first, to %1.").arg(escaped(assignments(member(outcome, "params"))));
    if (executed && !text("summary").isEmpty())
        sentences << QString("Changed: %1.").arg(text("summary"));
    if (!text("note").isEmpty())
        sentences << (executed ? "Note: " : "Reason: ") + text("note");
    return (sentences.join(' ') + "\n\n" + (executed ? changesTable(outcome) : QString())).trimmed();
}

} // namespace

std::optional<Answer> answerProposal(Turn& turn, const Json& actions, Words words)
{
    const QStringList names = stringsIn(actions, "name");
    for (const bool skipsVerb : {false, true}) {
        if (skipsVerb)
            words.accept("propose the action|propose action|propose to|propose|run|do");
        Words afterName = words;
        if (const auto matches = afterName.acceptName(names, Inflection::Exact); matches.size() == 1)
            return proposeFrom(turn, actions[matches.front()], afterName);
    }
    return std::nullopt;
}

Answer propose(Turn& turn, const QString& action, const Json& params)
{
    const QString reason = QString("Asked for in the request “%1”").arg(shortened(turn.prompt().simplified(), 300));
    const Result<Json> outcome =
        turn.call("propose_action", {{"action", action}, {"params", params}, {"reason", reason}});
    if (!outcome)
        return outcome.error();
    return reportOutcome(*outcome);
}

QString reportLateResult(const QString& result)
{
    const Result<Json> outcome = parseJson(result.toUtf8());
    return outcome && outcome->contains("status") ? reportOutcome(*outcome) : escaped(shortened(result, 1'000));
}

QString usageOf(const Json& action)
{
    QString usage = stringIn(member(action, "name"));
    for (const QString& name : stringsIn(member(action, "params"), "name"))
        usage += QString(" %1=…").arg(name);
    return usage;
}

} // namespace belay::offline
