#include "app/engine/store/location/location.h"
#include "app/programs/cli/dialogue/listing.h"
#include "app/programs/cli/text/wording.h"
#include "app/tools/workspace/workspace.h"
#include "models/base/cell.h"
#include "models/base/private_file.h"
#include "models/base/text.h"
#include "models/client/audit_export.h"
#include "models/presentation/card_wording.h"

#include <QBuffer>
#include <QFileInfo>
#include <QRegularExpression>

namespace belay {
namespace {

/// The console as a device, so that an export to standard output is made safe for a terminal like any other data.
class ConsoleDevice : public QIODevice
{
public:
    ConsoleDevice(Console& console, QObject* parent) : QIODevice(parent), m_console(console) { open(WriteOnly); }

protected:
    qint64 readData(char* /*data*/, qint64 /*size*/) override { return -1; }
    qint64 writeData(const char* data, qint64 size) override
    {
        m_console.printData(QByteArray(data, size));
        return size;
    }

private:
    Console& m_console;
};

ListEvents eventFilter(const Arguments& arguments)
{
    return {.action = {arguments.value("action")}, .session = {arguments.value("session")}};
}

Lines eventCells(const Event& event)
{
    return {Line(QString::number(event.seq), Style::Muted),
            Line(localTime(event.time), Style::Muted),
            Line(event.typeName(), styleOf(event.severity)),
            event.actor,
            event.actionId.isEmpty() ? event.sessionId.text : event.actionId.text,
            event.summary};
}

void listEvents(Invocation& invocation)
{
    ListEvents query = eventFilter(invocation.arguments());
    if (!readPaging(invocation, query) || !invocation.openConnection())
        return;
    const bool isFiltered = !query.action.isEmpty() || !query.session.isEmpty() || query.after;
    printList(invocation, query,
              Listing<Event>{.titles = {"SEQ", "TIME", "EVENT", "ACTOR", "ABOUT", "SUMMARY"},
                             .alignments = {Align::Right},
                             .cells = eventCells,
                             .whenEmpty = isFiltered ? "No event matches." : "The audit is empty."});
}

Lines writeCells(const RowWrite& write)
{
    return {Line(localTime(write.time), Style::Muted),
            nameOf(write.change.op),
            write.change.table,
            keyText(write.change.key),
            write.requestedBy,
            CardWording::authors(write.proposedBy, write.editedBy),
            write.approvedBy,
            write.actionId.text,
            write.actionName};
}

void listWrites(Invocation& invocation)
{
    const Arguments& given = invocation.arguments();
    ListWrites query{
        .filter = {.actor = given.value("actor"), .table = given.value("table"), .row = given.value("row")}};
    if (readPaging(invocation, query) && invocation.openConnection()) {
        printList(invocation, query,
                  Listing<RowWrite>{.titles = {"TIME", "CHANGE", "TABLE", "ROW", "REQUESTED BY", "PROPOSED BY",
                                               "APPROVED BY", "ID", "ACTION"},
                                    .cells = writeCells,
                                    .whenEmpty = "No changed row matches."});
    }
}

void runExport(Invocation& invocation, QIODevice& output, AuditFormat format, std::function<void(qint64)> done)
{
    auto* job = new AuditExport(invocation.connection(), output, format, eventFilter(invocation.arguments()), &output);
    invocation.console().setProgress("Exporting");
    QObject::connect(job, &AuditExport::progressed, &invocation, [&invocation](qint64 events) {
        invocation.console().setProgress("Exported " + counted(events, "event"));
    });
    QObject::connect(job, &AuditExport::finished, &invocation, invocation.then(std::move(done)));
}

void exportToFile(Invocation& invocation, const QString& path, AuditFormat format)
{
    // An earlier export under that name stays whole until this one is complete.
    auto* file = new PrivateFile(path, &invocation);
    const auto failToSave = [&invocation, file] {
        invocation.fail(
            {ErrorCode::Storage, QString("Cannot write %1: %2.").arg(file->fileName(), file->errorString())});
    };
    if (const QFileInfo existing(path); existing.exists() && !existing.isFile())
        return invocation.failUsage(QString("%1 is not a file. Leave out --output for standard output.").arg(path));
    if (!file->open(QIODevice::WriteOnly))
        return failToSave();
    runExport(invocation, *file, format, [&invocation, file, path, format, failToSave](qint64 events) {
        if (!file->commit())
            return failToSave();
        invocation.console().print(QString("Wrote %1 to %2.").arg(counted(events, "event"), path));
        invocation.finish({{"output", path}, {"format", nameOf(format)}, {"events", events}});
    });
}

void exportEvents(Invocation& invocation)
{
    const QString path = invocation.arguments().value("output");
    std::optional<AuditFormat> format =
        path.endsWith(".csv", Qt::CaseInsensitive) ? AuditFormat::Csv : AuditFormat::JsonLines;
    if (!invocation.readChoice("format", format))
        return;
    const bool toFile = !path.isEmpty() && path != "-";
    if (!toFile && invocation.wantsJson() && format == AuditFormat::Csv)
        return invocation.failUsage("With --json, CSV needs --output FILE.");
    if (!invocation.openConnection())
        return;
    if (toFile)
        return exportToFile(invocation, path, *format);
    keepOutputPrivate();
    if (!invocation.wantsJson()) {
        return runExport(invocation, *new ConsoleDevice(invocation.console(), &invocation), *format,
                         [&invocation](qint64 /*events*/) { invocation.end(ExitStatus::Done); });
    }
    auto* lines = new QBuffer(&invocation);
    lines->open(QIODevice::WriteOnly);
    runExport(invocation, *lines, *format, [&invocation, lines](qint64 /*events*/) {
        invocation.console().printData("{\"events\": [" + lines->data().trimmed().replace('\n', ",\n") + "]}\n");
        invocation.end(ExitStatus::Done);
    });
}

void reportVerdict(Invocation& invocation, const AuditReport& report, const QString& noted)
{
    Console& console = invocation.console();
    const QString events = counted(report.events, "event");
    if (report.ok)
        console.print(Line("The audit is intact: " + events + '.', Style::Success));
    else
        console.note("belay: The audit is broken. " + report.problem, Style::Danger);
    if (const QString removed = CardWording::removals(report); report.ok && !removed.isEmpty())
        console.print(removed);
    if (report.ok && !noted.isEmpty())
        console.print("The head that you noted is in the chain.");
    if (!report.head.isEmpty())
        console.print(report.ok ? "Head: " + report.head : QString("After %1 intact: %2").arg(events, report.head));
    invocation.finish(encode(report), report.ok ? ExitStatus::Done : ExitStatus::Failed);
}

/// Fails with a conflict if an engine holds its file.
Result<AuditReport> verifyStore(const QString& workspace, const QProcessEnvironment& environment, const QString& noted)
{
    const Result<QString> folder = stateFolder(workspace);
    const Result<QString> url = folder ? loadStoreUrl(workspace, environment) : folder;
    if (!url)
        return url.error();
    if (!url->isEmpty()) {
        const Result<std::unique_ptr<History>> history = readStore({*folder, *url});
        if (!history)
            return history.error();
        return *history ? (*history)->verify(noted) : Error{ErrorCode::NotFound, "That database holds no store."};
    }
    const Result<std::unique_ptr<Store>> store = openStore({*folder});
    if (!store)
        return store.error();
    return (*store)->openHistory()->verify(noted);
}

void verifyAudit(Invocation& invocation)
{
    static const QRegularExpression hash(R"(\A([0-9a-f]{64})?\z)");
    const QString noted = invocation.arguments().value("head").trimmed().toLower();
    if (!hash.match(noted).hasMatch())
        return invocation.failUsage("--head must be all 64 hexadecimal digits of a head that was printed earlier.");
    const auto report = [&invocation, noted](const AuditReport& verdict) { reportVerdict(invocation, verdict, noted); };

    // An auditor may lack the variables that belay.json needs, and no engine starts without it.
    if (!invocation.arguments().has("attach")) {
        const std::optional<QString> workspace = invocation.workspace();
        if (!workspace)
            return;
        if (!loadConfig(*workspace, invocation.environment())) {
            const Result<AuditReport> verdict = verifyStore(*workspace, invocation.environment(), noted);
            if (verdict || verdict.error().code != ErrorCode::Conflict)
                return verdict ? report(*verdict) : invocation.fail(verdict.error());
        }
    }
    if (!invocation.openConnection())
        return;
    invocation.console().setProgress("Verifying the audit");
    invocation.query(VerifyAudit{noted}, report);
}

} // namespace

Verbs auditVerbs()
{
    const Option action{"action", "ID", "Only the events of this action"};
    const Option session{"session", "ID", "Only the events of this session"};
    return {
        {.name = "audit list",
         .summary = "List events, oldest first",
         .options = withPaging({action, session}),
         .run = listEvents},
        {.name = "audit writes",
         .summary = "List changed rows, with the people behind each",
         .options =
             withPaging({{"table", "NAME", "Only this table's rows"},
                         {"row", "KEY", "Only the row with this key, as DEP-1 or depot=DEP-1"},
                         {"actor", "NAME", "Only what this person or agent requested, proposed, edited or approved"}}),
         .run = listWrites},
        {.name = "audit export",
         .summary = "Write the audit as JSON Lines or CSV",
         .options = {{"format", "jsonl|csv", "By default csv for a .csv file, else jsonl"},
                     {"output", "FILE", "Instead of standard output"},
                     action,
                     session},
         .run = exportEvents,
         .details = "JSON Lines holds each event whole, with the rows of every proposal and execution."},
        {.name = "audit verify",
         .summary = "Check the audit's hash chain and print its head",
         .options = {{"head", "HASH", "A head noted earlier, which must still be in the chain"}},
         .run = verifyAudit,
         .details = "Keep the head somewhere else: only that exposes an audit that was cut short or rewritten whole."},
    };
}

} // namespace belay
