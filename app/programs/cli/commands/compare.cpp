#include "app/programs/cli/dialogue/conversation.h"
#include "app/programs/cli/text/session_facts.h"
#include "app/programs/cli/text/wording.h"
#include "models/client/comparison.h"

namespace belay {
namespace {

constexpr int widthWithoutTerminal = 100;

Lines factsOf(const ComparedRun& run, int columns)
{
    const Session& session = run.session;
    const QString seconds = QString::number(std::chrono::duration<double>(run.duration).count(), 'f', 2);
    Lines lines = paragraph(session.offline ? offlineLabel : run.model, Style::Strong, {}, columns);
    const auto add = [&lines, columns](const char* label, const Line& value) {
        lines.push_back((Line(label, Style::Muted) + value).clipped(columns));
    };
    add("Session  ", session.id.text);
    add("Status   ", statusOf(session));
    add("Time     ", seconds + " s");
    add("Tokens   ", tokensText(session));
    add("Cost     ", costText(session.usage));
    return lines;
}

Lines answerOf(const ComparedRun& run, int columns)
{
    const Session& session = run.session;
    Lines lines = run.answer.isEmpty() ? Lines() : paragraph(run.answer, Style::Plain, {}, columns);
    for (const ActionId& id : session.pendingActions)
        append(lines,
               paragraph("Proposed " + id.text + ", which waits for a decision.", Style::Attention, {}, columns));
    for (const Question& question : session.questions)
        append(lines, paragraph("Asks: " + question.text, Style::Attention, {}, columns));
    return lines;
}

void printSideBySide(Console& console, const ComparedRuns& compared, Lines (*part)(const ComparedRun&, int))
{
    const int columns = std::max(24, ((console.width() > 0 ? console.width() : widthWithoutTerminal) - 3) / 2);
    Lines left = part(compared.runs.front(), columns);
    Lines right = part(compared.runs.back(), columns);
    left.resize(std::max(left.size(), right.size()));
    right.resize(left.size());
    for (std::size_t row = 0; row < left.size(); ++row)
        left[row] +=
            blanks(columns - left[row].width()) + Line(right[row].isEmpty() ? " │" : " │ ", Style::Muted) + right[row];
    console.separate();
    console.printLines(left);
}

void reportComparison(Invocation& invocation, const ComparedRuns& compared)
{
    invocation.console().setProgress({});
    printSideBySide(invocation.console(), compared, factsOf);
    printSideBySide(invocation.console(), compared, answerOf);
    ExitStatus status = ExitStatus::Done;
    for (const ComparedRun& run : compared.runs) {
        if (const QString trouble = sessionTrouble(invocation, run.session); !trouble.isEmpty()) {
            invocation.console().note(QString("belay: %1: %2").arg(run.model, trouble), Style::Danger);
            status = ExitStatus::Failed;
        }
    }
    invocation.finish(encode(compared), status);
}

/// A run that went on later would give a time that means nothing.
void stopRuns(Invocation& invocation, std::vector<SessionId> ids)
{
    if (ids.empty())
        return invocation.fail({ErrorCode::Unavailable, "Interrupted. The comparison is stopped."});
    const StopSession stop{ids.back()};
    ids.pop_back();
    invocation.connection().send(stop, &invocation,
                                 [&invocation, ids](const Result<Session>&) { stopRuns(invocation, ids); });
}

void compareTwoModels(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    const CompareModels request{arguments.operands.front(), arguments.values("model"), arguments.value("agent")};
    if (request.models.size() != 2)
        return invocation.failUsage("Give --model twice.");
    if (!invocation.openConnection())
        return;

    auto* waiting = new QObject(&invocation);
    const auto started = std::make_shared<std::vector<SessionId>>();
    invocation.failOnEngineProblem();
    invocation.onInterrupt([&invocation, waiting, started] {
        delete waiting;
        stopRuns(invocation, *started);
    });
    invocation.console().setProgress("Waiting for " + request.models.join(" and "));
    const auto done = [&invocation](const Result<ComparedRuns>& compared) {
        if (!compared && compared.error().code == ErrorCode::Invalid)
            return invocation.failUsage(compared.error().message);
        return compared ? reportComparison(invocation, *compared) : invocation.fail(compared.error());
    };
    compareModels(invocation.connection(), Connection::newCommandId(), request, waiting, done,
                  [started](const SessionId& id) { started->push_back(id); });
}

} // namespace

Verbs compareVerbs()
{
    return {
        {.name = "compare",
         .operands = {"PROMPT..."},
         .summary = "Run one prompt on two models, side by side",
         .options =
             {{.name = "model", .value = "REF", .help = "PROVIDER/MODEL or mock; give it twice", .repeats = true},
              {"agent", "NAME", "The agent; by default ops"}},
         .run = compareTwoModels,
         .details = "Each model gets an ordinary session, and both run at once. What they propose is left pending."}};
}

} // namespace belay
