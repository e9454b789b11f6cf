#include "app/programs/cli/dialogue/listing.h"
#include "app/programs/cli/dialogue/named_session.h"
#include "app/programs/cli/text/wording.h"
#include "models/base/private_file.h"
#include "models/client/session_export.h"

namespace belay {
namespace {

Lines hitCells(const SearchHit& hit)
{
    return {hit.sessionId.text, Line(localTime(hit.time), Style::Muted), hit.author, hit.excerpt};
}

void searchSessions(Invocation& invocation)
{
    SearchMessages query{.text = invocation.arguments().operands.join(' ')};
    if (readPaging(invocation, query) && invocation.openConnection()) {
        printList(invocation, query,
                  Listing<SearchHit>{.titles = {"SESSION", "TIME", "FROM", "TEXT"},
                                     .cells = hitCells,
                                     .whenEmpty = "No message matches."});
    }
}

void exportNamedSession(Invocation& invocation)
{
    const QString path = invocation.arguments().value("output");
    const bool toFile = !path.isEmpty() && path != "-";
    const bool printsJson = !toFile && invocation.wantsJson();
    std::optional<TranscriptFormat> format = printsJson ? TranscriptFormat::Json : transcriptFormatFor(path);
    if (!invocation.readChoice("format", format))
        return;
    if (printsJson && format != TranscriptFormat::Json)
        return invocation.failUsage("With --json, Markdown needs --output FILE.");
    if (!invocation.openConnection())
        return;
    const auto write = [&invocation, path, toFile, format = *format](const QByteArray& content) {
        if (!toFile) {
            keepOutputPrivate();
            invocation.console().printData(content);
            return invocation.end(ExitStatus::Done);
        }
        if (const Result<> saved = writePrivateFile(path, content); !saved)
            return invocation.fail(saved.error());
        invocation.console().print(QString("Wrote %1.").arg(path));
        invocation.finish({{"output", path}, {"format", nameOf(format)}});
    };
    exportSession(invocation.connection(), namedSession(invocation), *format, &invocation,
                  invocation.then<QByteArray>(write));
}

void deleteNamedSession(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    invocation.send(DeleteSession{namedSession(invocation)}, [&invocation](Done done) {
        invocation.console().print(namedSession(invocation).text
                                   + " is deleted. Its actions and events stay in the audit.");
        invocation.finish(encode(done));
    });
}

template<class Id>
QString listOfIds(const std::vector<Id>& ids)
{
    QStringList texts;
    for (const Id& id : ids)
        texts << id.text;
    return texts.join(", ");
}

void eraseNamedAction(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    invocation.send(EraseAction{{invocation.arguments().operands.at(0)}}, [&invocation](const Erasure& erasure) {
        Console& console = invocation.console();
        console.print(QString("Erased the rows and values of %1.").arg(listOfIds(erasure.actions)));
        if (!erasure.sessions.empty())
            console.print(QString("Deleted %1, which quoted them.").arg(listOfIds(erasure.sessions)));
        if (!erasure.paramsInAudit.empty()) {
            console.print(Line(
                QString("The audit's chain still holds the parameters of %1.").arg(listOfIds(erasure.paramsInAudit)),
                Style::Attention));
        }
        console.print(R"(Other sessions may have read the same rows. "belay sessions search" finds them.)");
        invocation.finish(encode(erasure));
    });
}

} // namespace

Verbs archiveVerbs()
{
    return {
        {.name = "sessions search",
         .operands = {"WORDS..."},
         .summary = "Find messages in all transcripts, newest first",
         .options = withPaging({}),
         .run = searchSessions,
         .details = "A message must hold every word, in any case. Words within double quotes must stand together."},
        {.name = "sessions export",
         .operands = {"ID"},
         .summary = "Write a session as Markdown or JSON",
         .options = {{"format", "markdown|json", "By default json for a .json file, else markdown"},
                     {"output", "FILE", "Instead of standard output"}},
         .run = exportNamedSession},
        {.name = "sessions delete",
         .operands = {"ID"},
         .summary = "Erase a session's text for good",
         .run = deleteNamedSession,
         .details = "It must not be running or paused. Its actions, their rows and its events stay in the audit."},
        {.name = "actions erase",
         .operands = {"ID"},
         .summary = "Erase an action's rows for good, and its session",
         .run = eraseNamedAction,
         .details = "For admins. Its parameters, titles, notes and receipt go too, and so do the cards that replace or "
                    "undo it. Who decided what, and when, stays in the audit. The data itself is not changed."},
    };
}

} // namespace belay
