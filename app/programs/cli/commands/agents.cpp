#include "app/config/config_file.h"
#include "app/config/json_edit.h"
#include "app/programs/cli/dialogue/listing.h"
#include "app/programs/cli/text/wording.h"
#include "app/server/rest/agent_json.h"

#include <QStringDecoder>

namespace belay {
namespace {

/// An option of `agents set`, and the key of the agent's file that it sets.
struct AgentSetting
{
    Option option;
    const char* key;
};

std::vector<AgentSetting> agentSettings()
{
    return {
        {{"persona", "TEXT", "A description, or a built-in persona's name"}, "persona"},
        {{"system-message", "TEXT", "Added to Belay's own instructions"}, "system_message"},
        {{"fast-model", "REF", "Its usual model"}, "fast_llm_model"},
        {{"complex-model", "REF", "Used if its persona prefers it"}, "complex_llm_model"},
        {{"tools", "A,B", "Tools by name"}, "tools"},
        {{"base-tools", "true|false", "Whether it also has every built-in tool; by default it has"}, "add_base_tools"}};
}

using KeyChanges = std::vector<std::pair<QString, Json>>;

QString namedAgent(const Invocation& invocation)
{
    return invocation.arguments().operands.front();
}

void printAgent(Console& console, const AgentInfo& agent)
{
    Table table;
    const auto add = [&table](const char* label, const QString& text, Style style = Style::Plain) {
        for (const Line& line : text.isEmpty() ? Lines() : paragraph(text, style))
            table.add({Line(std::exchange(label, ""), Style::Muted), line});
    };
    add("Agent", agent.name, Style::Strong);
    add("Kind", agent.kind == AgentKind::File ? "agents/" + agent.name + ".json" : nameOf(agent.kind));
    add("Problem", agent.problem, Style::Danger);
    add("Model", agent.offline ? offlineLabel : agent.model);
    add("Why", agent.modelReason);
    add("Persona", agent.persona);
    add("System message", agent.systemMessage);
    add("Tools", agent.tools.isEmpty() && agent.problem.isEmpty() ? "none" : agent.tools.join(", "));
    console.printLines(table.take());
}

void finishWithAgent(Invocation& invocation, const AgentInfo& agent)
{
    printAgent(invocation.console(), agent);
    invocation.finish(agentAsJson(agent));
}

void listAgents(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    invocation.query(ListAgents{}, [&invocation](const Page<AgentInfo>& page) {
        if (invocation.wantsJson())
            return invocation.finish(agentsAsJson(page.items));
        Table table;
        table.addHeader({"NAME", "KIND", "MODEL", "PERSONA"});
        for (const AgentInfo& agent : page.items) {
            table.add(
                {agent.name, nameOf(agent.kind), agent.offline ? "offline" : agent.model,
                 agent.problem.isEmpty() ? Line(agent.persona.simplified()) : Line(agent.problem, Style::Danger)});
        }
        printPage(invocation, table, {}, false);
    });
}

void showAgent(Invocation& invocation)
{
    if (invocation.openConnection())
        invocation.query(GetAgent{namedAgent(invocation)},
                         [&invocation](const AgentInfo& agent) { finishWithAgent(invocation, agent); });
}

Result<KeyChanges> changesIn(const Arguments& arguments)
{
    KeyChanges changes;
    QStringList names;
    const QStringList unset = arguments.list("unset");
    for (const auto& [option, key] : agentSettings()) {
        names << option.name;
        const QString text = arguments.value(option.name);
        if (unset.contains(option.name) && arguments.has(option.name))
            return Error{ErrorCode::Invalid, QString("--%1 is both set and unset.").arg(option.name)};
        if (unset.contains(option.name))
            changes.emplace_back(key, nullptr);
        if (!arguments.has(option.name))
            continue;
        if (option.name == "base-tools" && text != "true" && text != "false")
            return Error{ErrorCode::Invalid, "--base-tools must be true or false."};
        if (option.name == "tools")
            changes.emplace_back(key, encode(arguments.list("tools")));
        else
            changes.emplace_back(key, option.name == "base-tools" ? Json(text == "true") : Json(text));
    }
    for (const QString& name : unset) {
        if (!names.contains(name))
            return Error{ErrorCode::Invalid,
                         QString("--unset cannot be \"%1\". %2").arg(name, suggestion(name, names))};
    }
    return changes;
}

void saveAgent(Invocation& invocation, const QString& path, QByteArray text, const KeyChanges& changes)
{
    for (const auto& [key, value] : changes) {
        const Result<QByteArray> edited = withKeySet(text, {key}, value);
        if (!edited)
            return invocation.fail({ErrorCode::Configuration, path + ':' + edited.error().message});
        text = *edited;
    }
    QStringDecoder decoder(QStringDecoder::Utf8, QStringDecoder::Flag::Stateless);
    const SaveAgent save{namedAgent(invocation), decoder(text)};
    if (decoder.hasError())
        return invocation.fail({ErrorCode::Configuration, path + " is not UTF-8. Save it as UTF-8."});
    invocation.connection().send(save, &invocation, [&invocation](const Result<AgentInfo>& saved) {
        if (saved)
            return finishWithAgent(invocation, *saved);
        if (saved.error().code == ErrorCode::Invalid)
            return invocation.failUsage("Nothing was saved. " + saved.error().message);
        invocation.fail(saved.error());
    });
}

void setAgent(Invocation& invocation)
{
    const Result<KeyChanges> changes = changesIn(invocation.arguments());
    if (!changes)
        return invocation.failUsage(changes.error().message);
    if (!invocation.openConnection())
        return;
    if (const QString path = invocation.arguments().value("file"); !path.isEmpty()) {
        const Result<QByteArray> text = readConfigFile(path);
        return text ? saveAgent(invocation, path, *text, *changes) : invocation.fail(text.error());
    }
    invocation.query(GetAgent{namedAgent(invocation)}, [&invocation, changes](const AgentInfo& agent) {
        const QString path = "agents/" + agent.name + ".json";
        if (agent.kind != AgentKind::File)
            return saveAgent(invocation, path, "{\n}\n", *changes);
        // Bytes that did not reach this program could not be written back.
        if (agent.text.isEmpty() || agent.text.contains(QChar::ReplacementCharacter)) {
            return invocation.fail(
                {ErrorCode::Configuration,
                 QString("%1 is empty or cannot be read as UTF-8, so it was left as it is. Mend it, or "
                         "replace it with --file. %2")
                     .arg(path, agent.problem)
                     .trimmed()});
        }
        saveAgent(invocation, path, agent.text.toUtf8(), *changes);
    });
}

template<class C>
void eraseOfAgent(Invocation& invocation, const char* report)
{
    if (!invocation.openConnection())
        return;
    invocation.send(C{namedAgent(invocation)}, [&invocation, report](Done done) {
        invocation.console().print(QString(report).arg(namedAgent(invocation)));
        invocation.finish(encode(done));
    });
}

Lines memoryCells(const Memory& memory)
{
    return {QString::number(memory.number), Line(localTime(memory.time), Style::Muted), memory.text.simplified()};
}

void removeNote(Invocation& invocation, qint64 number)
{
    if (!invocation.openConnection())
        return;
    const QString agent = namedAgent(invocation);
    invocation.query(ListMemories{agent, number + 1, 1}, [&invocation, agent, number](const Page<Memory>& page) {
        if (page.items.empty() || page.items.front().number != number)
            return invocation.fail(
                {ErrorCode::NotFound, QString("%1 has no note %2.").arg(agent, QString::number(number))});
        invocation.send(ClearMemory{agent, number}, [&invocation](Done done) {
            invocation.console().print("The note is removed.");
            invocation.finish(encode(done));
        });
    });
}

void agentMemory(Invocation& invocation)
{
    std::optional<qint64> number;
    if (!invocation.readNumber("remove", 1, std::numeric_limits<qint64>::max() - 1, number))
        return;
    if (number && invocation.arguments().has("clear"))
        return invocation.failUsage("Give either --remove or --clear.");
    if (number)
        return removeNote(invocation, *number);
    if (invocation.arguments().has("clear"))
        return eraseOfAgent<ClearMemory>(invocation, "The memory of %1 is empty.");
    ListMemories query{.agent = namedAgent(invocation)};
    if (readPaging(invocation, query) && invocation.openConnection()) {
        printList(invocation, query,
                  Listing<Memory>{.titles = {"NUMBER", "WRITTEN", "NOTE"},
                                  .cells = memoryCells,
                                  .whenEmpty = query.agent + " remembers nothing.",
                                  .clips = false});
    }
}

} // namespace

Verbs agentsVerbs()
{
    std::vector<Option> settings;
    for (const AgentSetting& setting : agentSettings())
        settings.push_back(setting.option);
    settings.push_back({"unset", "A,B", "Options to put back to their defaults, as in fast-model"});
    settings.push_back({"file", "FILE", "Replace the agent's whole file with this one"});
    return {
        {.name = "agents list", .summary = "List the workspace's agents", .run = listAgents},
        {.name = "agents show",
         .operands = {"NAME"},
         .summary = "Show an agent, and which model applies and why",
         .run = showAgent},
        {.name = "agents set",
         .operands = {"NAME"},
         .summary = "Create or change an agent",
         .options = settings,
         .run = setAgent,
         .details =
             "It changes only the keys that you name in agents/NAME.json, and keeps the rest, comments included."},
        {.name = "agents delete",
         .operands = {"NAME"},
         .summary = "Stop an agent, and erase its file and memory",
         .run =
             [](Invocation& invocation) {
                 eraseOfAgent<DeleteAgent>(invocation, "%1 has no file and no memory now.");
             }},
        {.name = "agents memory",
         .operands = {"NAME"},
         .summary = "Read or clear what an agent remembers",
         .options = withPaging({{"clear", "", "Erase all of it"}, {"remove", "NUMBER", "Erase one note"}}),
         .run = agentMemory},
    };
}

} // namespace belay
