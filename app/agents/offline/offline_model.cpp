#include "app/agents/offline/offline_model.h"

#include "app/agents/offline/crew_speech.h"
#include "app/agents/offline/dashboards.h"
#include "app/agents/offline/markdown.h"
#include "app/agents/offline/object_answers.h"
#include "app/agents/offline/proposals.h"
#include "app/agents/offline/questions.h"
#include "app/agents/offline/relief.h"
#include "app/agents/offline/teamwork.h"

#include <QRegularExpression>

namespace belay {
namespace offline {
namespace {

/// No rule needs more, and it bounds the work of looking ahead.
constexpr qsizetype longestRequest = 1'000;

/// What the first tool calls of every turn bring.
struct Workspace
{
    DataTypes types;
    Json actions = Json::array();
    QStringList errands; ///< What it can be asked besides.
};

Result<Workspace> lookAround(Turn& turn)
{
    const auto callIfOffered = [&turn](const char* tool) {
        return turn.offers(tool) ? turn.call(tool) : Json::object();
    };
    const Result<Json> ontology = callIfOffered("describe_ontology");
    const Result<Json> actions = callIfOffered("list_actions");
    if (!ontology || !actions)
        return ontology ? actions.error() : ontology.error();
    DataTypes types = typesIn(*ontology);
    if (const Result<> whole = addLaterPages(turn, *ontology, types); !whole)
        return whole.error();
    return Workspace{types, member(*actions, "actions"), dashboardPatterns(turn) + teamworkPatterns(turn)};
}

QString helpFor(const Workspace& workspace)
{
    QStringList requests = reliefPatterns(workspace.types, workspace.actions);
    QStringList names;
    for (const DataType& type : workspace.types.all)
        names << fullName(type);
    if (!names.isEmpty()) {
        requests << "describe the data"
                 << "list TYPE where FIELD is VALUE sorted by FIELD"
                 << "how many TYPE where FIELD below NUMBER"
                 << "total FIELD of TYPE by FIELD"
                 << "show TYPE KEY";
    }
    for (const Json& action : workspace.actions)
        requests << "propose " + usageOf(action);

    QString text = requests.isEmpty() ? "I can see no data or actions here.\n" : "";
    requests << workspace.errands;
    if (!requests.isEmpty())
        text += "I follow fixed patterns. Here I can do:\n\n";
    for (const QString& request : requests)
        text += "- " + escaped(request) + '\n';
    if (!names.isEmpty())
        text += QString("\nThe types are %1.\n").arg(escaped(listed(names)));
    for (const QString& problem : workspace.types.problems)
        text += '\n' + escaped(problem) + '\n';
    return text + "\nTo ask in your own words, connect a real model: set `ANTHROPIC_API_KEY`, or put "
        + R"(`"models": {"fast": "ollama/qwen3"}` in `belay.json`.)";
}

QString describeActions(const Json& actions)
{
    if (actions.empty())
        return "There are no actions here, so I cannot propose a change. They are declared in `belay.json`.";
    Json rows = Json::array();
    for (const Json& action : actions)
        rows.push_back(Json::array({usageOf(action), member(action, "description")}));
    return "I can propose these:\n\n" + markdownTable(Json::array({"say", "what it does"}), rows);
}

/// Requests about the workspace as a whole.
std::optional<QString> answerOverview(const Workspace& workspace, Words words)
{
    const auto isLast = [&words](const char* phrases) {
        Words ahead = words;
        const bool found = ahead.accept(phrases);
        ahead.accept("are there|is there|do we have|do you have|are available");
        return found && ahead.atEnd();
    };
    if (words.atEnd() || isLast("help|hello|hi|what can you do"))
        return helpFor(workspace);
    words.accept("describe|list|show me|show|tell me about|what is in|what's in|what are|what|which");
    words.accept("all the|all|the|my|our|this");
    if (isLast("data|database|schema|ontology|tables|object types|types"))
        return describeData(workspace.types);
    if (isLast("actions"))
        return describeActions(workspace.actions);
    return std::nullopt;
}

std::optional<Answer> answerSql(Turn& turn, const Workspace& workspace)
{
    using Pattern = QRegularExpression;
    static const Pattern read(R"(^(?:select\s|with\s+(?:recursive\s+)?\S+\s+as\s*\())", Pattern::CaseInsensitiveOption);
    static const Pattern write(R"(^(?:insert\s+into|delete\s+from|update\s.{1,200}\sset)\s)",
                               Pattern::CaseInsensitiveOption | Pattern::DotMatchesEverythingOption);
    const QString sql = turn.prompt().trimmed();
    if (sql.contains(write)) {
        if (!stringsIn(workspace.actions, "name").contains("edit_rows"))
            return cannot(R"(I can propose SQL only for a source with "edits": true in belay.json.)");
        return propose(turn, "edit_rows", {{"sql", sql}});
    }
    if (!sql.contains(read))
        return std::nullopt;
    const Result<Json> found = turn.call("run_sql", {{"sql", sql}});
    return found ? Answer(resultTable(*found)) : found.error();
}

Answer answer(Turn& turn, const Workspace& workspace)
{
    if (std::optional<Answer> found = answerSql(turn, workspace))
        return *found;
    if (turn.prompt().size() > longestRequest)
        return notUnderstood(turn.prompt());
    const Words words(turn.prompt());
    if (std::optional<Answer> found = answerProposal(turn, workspace.actions, words))
        return *found;
    if (std::optional<Answer> found = answerDashboard(turn, workspace.types, words))
        return *found;
    if (std::optional<Answer> found = answerRelief(turn, workspace.types, workspace.actions, words))
        return *found;
    // A type may be called "actions" or "data", so the questions about one come first.
    Answer found = answerQuestion(turn, workspace.types, words);
    if (found || !isNotUnderstood(found.error()))
        return found;
    const std::optional<QString> overview = answerOverview(workspace, words);
    return overview ? *overview : found;
}

Answer carryOut(Turn& turn)
{
    if (std::optional<Answer> found = answerTeamwork(turn))
        return *found;
    const Result<Workspace> workspace = lookAround(turn);
    return workspace ? answer(turn, *workspace) : workspace.error();
}

/// A crew's commands are mostly part of its story, and those should cost no look at the data.
bool soundsLikeWork(const QString& command)
{
    return Words(command.left(longestRequest))
        .startsWith("how many|count|total|list|show|which|describe|select|send|propose|remember|report "
                    "that|ask|have|build me a dashboard|build a dashboard");
}

QString replyText(Turn& turn, const ModelRequest& request)
{
    if (turn.origin() == Origin::Question) {
        return "I am the offline model: I took the proposal from the request by a fixed pattern, and cannot weigh a "
               "question. Edit or reject the card if it is wrong, or connect a real model.";
    }
    if (turn.origin() == Origin::Result)
        return reportLateResult(turn.prompt());
    const bool isCommand = turn.origin() == Origin::Command;
    const bool inCrew = !request.speaker.crew.isEmpty();
    if (inCrew && !(isCommand && soundsLikeWork(turn.prompt())))
        return crewSpeech(request);
    if (turn.origin() == Origin::Agent)
        return "I have read the note. Offline, I act only on what an operator asks.";

    const Answer text = carryOut(turn);
    const QString opening = isCommand ? acknowledgement(turn.prompt()) + "\n\n" : QString();
    if (text)
        return opening + *text;
    if (!isNotUnderstood(text.error()))
        return opening + escaped(text.error().message);
    if (inCrew)
        return crewSpeech(request);
    if (isCommand)
        return opening + "I have dropped what I was doing. It matches no request that I know, so I await the next.";
    return escaped(text.error().message) + "\n\n" + helpFor(*lookAround(turn));
}

} // namespace
} // namespace offline

ModelReply offlineReply(const ModelRequest& request)
{
    offline::Turn turn(request);
    const QString text = offline::replyText(turn, request);
    return {
        .text = turn.newCalls().empty() ? text : QString(), .toolCalls = turn.newCalls(), .usage = {.modelCalls = 1}};
}

} // namespace belay
