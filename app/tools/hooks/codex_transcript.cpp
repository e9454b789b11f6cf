#include "app/tools/hooks/codex_transcript.h"

#include "app/tools/hooks/hook_event.h"
#include "models/base/limits.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>

namespace belay {
namespace {

constexpr qsizetype longestTurnRead = 8 * mebibyte;
constexpr std::size_t mostOutcomes = 150;
constexpr auto outlivedTurn = "It was still running when its turn ended.";

std::optional<ReportCall> reportOnItem(const Json& item)
{
    const Json& status = member(item, "status");
    const Json& code = member(item, "exit_code");
    if (status != "completed" && status != "failed" && status != "declined")
        return std::nullopt;
    ReportCall report{.callKey = stringIn(member(item, "id")), .ok = status == "completed"};
    for (const char* key : {"aggregated_output", "error", "result", "stderr"})
        report.output += outcomeText(member(item, key));
    if (!report.ok && code == -1)
        report.note = "Codex could not run it.";
    else if (!report.ok && code.is_number())
        report.note = QString("It ran and ended with status %1.").arg(toText(code));
    else if (status == "declined" || (!report.ok && member(item, "type") == "CommandExecution"))
        report.note = "It did not run: Codex itself refused it.";
    return report;
}

} // namespace

CodexTranscript::CodexTranscript(const QString& path)
{
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return;
    file.seek(std::max<qint64>(file.size() - longestTurnRead, 0));
    m_turn = file.read(longestTurnRead);
    m_turn.remove(0, std::max<qsizetype>(m_turn.lastIndexOf(R"("type":"task_started")"), 0));
}

bool CodexTranscript::mayGiveTerminal(const QString& callId) const
{
    if (const Json arguments = argumentsOf(callId); arguments.is_object())
        return member(arguments, "tty") == true;
    // Newer models make their calls from a script, and those have no entry of their own.
    static const QRegularExpression terminal(R"(\btty\b(?!["']?\s*:\s*false))");
    const QStringList scripts = unfinishedScripts();
    return scripts.isEmpty() ? !m_turn.isEmpty() : !scripts.filter(terminal).isEmpty();
}

QString CodexTranscript::folderOf(const QString& callId) const
{
    const QString given = stringIn(member(argumentsOf(callId), "workdir"));
    const std::vector<Json> contexts = entriesWith({R"("type":"turn_context")"}, 1);
    const QString base = contexts.empty() ? QString() : stringIn(member(contexts.front(), "cwd"));
    if (given.isEmpty() || (base.isEmpty() && !given.startsWith('/')))
        return {};
    return QDir::cleanPath(QDir(base).filePath(given));
}

std::vector<ReportCall> CodexTranscript::outcomes(const QString& callId) const
{
    std::vector<ReportCall> reports;
    for (const Json& entry :
         entriesWith({R"("type":"item_completed")", R"("status":)", callId.toUtf8()}, mostOutcomes)) {
        if (const std::optional<ReportCall> report = reportOnItem(member(entry, "item"));
            report && (callId.isEmpty() || report->callKey == callId))
            reports.push_back(*report);
    }
    if (!callId.isEmpty())
        return reports;
    static const QRegularExpression refusal(R"(\A\w+ (?:verification failed|failed|rejected)\b)");
    for (const Json& entry : entriesWith({R"(_call_output")"}, mostOutcomes)) {
        const QString id = stringIn(member(entry, "call_id"));
        const QString text = outcomeText(member(entry, "output"));
        if (refusal.match(text).hasMatch())
            reports.push_back({.callKey = id, .output = text, .note = "It did not run: Codex itself refused it."});
        else if (text.section("\nOutput:", 0, 0).contains("\nProcess running with session ID"))
            reports.push_back({.callKey = id, .ok = true, .output = text, .note = outlivedTurn});
    }
    return reports;
}

std::vector<ReportCall> CodexTranscript::leftovers() const
{
    std::vector<ReportCall> reports;
    const auto scriptSays = [this](const char* text) {
        return !entriesWith({R"(_call_output")", R"("text":"Script )", text}, 1).empty();
    };
    if (scriptSays(R"(\"session_id\":)"))
        reports.push_back({.callKey = "every Bash", .ok = true, .note = outlivedTurn});
    if (scriptSays("apply_patch verification failed"))
        reports.push_back({.callKey = "every apply_patch", .note = "It did not run: the patch did not fit."});
    return reports;
}

std::vector<Json> CodexTranscript::entriesWith(const QByteArrayList& marks, std::size_t most) const
{
    std::vector<Json> entries;
    for (qsizetype end = m_turn.size(); end > 0 && entries.size() < most;) {
        const qsizetype start = m_turn.lastIndexOf('\n', end - 1) + 1;
        const QByteArrayView line = QByteArrayView(m_turn).sliced(start, end - start);
        end = start - 1;
        if (!std::ranges::all_of(marks, [line](const QByteArray& mark) { return line.contains(mark); }))
            continue;
        if (const Result<Json> entry = parseJson(line))
            entries.push_back(member(*entry, "payload"));
    }
    return entries;
}

QStringList CodexTranscript::unfinishedScripts() const
{
    QStringList finished;
    for (const char* end : {R"("Script completed)", R"("Script failed)"}) {
        for (const Json& output : entriesWith({R"("type":"custom_tool_call_output")", end}, mostOutcomes))
            finished << stringIn(member(output, "call_id"));
    }
    QStringList scripts;
    for (const Json& call : entriesWith({R"("type":"custom_tool_call")", R"("name":"exec")"}, mostOutcomes)) {
        if (!finished.contains(stringIn(member(call, "call_id"))))
            scripts << stringIn(member(call, "input"));
    }
    return scripts;
}

Json CodexTranscript::argumentsOf(const QString& callId) const
{
    for (const Json& call : entriesWith({R"("type":"function_call")", toBytes(Json(callId))}, 1)) {
        if (const Result<Json> arguments = parseJson(stringIn(member(call, "arguments")).toUtf8()))
            return *arguments;
    }
    return {};
}

} // namespace belay
