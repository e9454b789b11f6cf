#include "app/store/backup.h"

#include "app/cli/invocation.h"
#include "models/domain/text.h"

namespace belay {
namespace {

void backUp(Invocation& invocation)
{
    const std::optional<QString> workspace = invocation.workspace();
    if (!workspace)
        return;
    const QString copy = invocation.arguments().operands.front();
    const Result<AuditReport> audit = backUpStore(*workspace + "/.belay/store.db", copy);
    if (!audit)
        return invocation.fail(audit.error());
    Console& console = invocation.console();
    console.print(QString("Wrote %1, with %2.").arg(copy, counted(audit->events, "event")));
    if (!audit->ok)
        console.note("belay: Its audit is broken. " + audit->problem, Style::Danger);
    else if (!audit->head.isEmpty())
        console.print("Head: " + audit->head);
    invocation.finish({{"output", copy}, {"audit", encode(*audit)}}, audit->ok ? ExitStatus::Done : ExitStatus::Failed);
}

} // namespace

Verbs backupVerbs()
{
    return {{.name = "backup",
             .operands = {"FILE"},
             .summary = "Copy the workspace's store, even while it is in use",
             .run = backUp,
             .attaches = false,
             .details =
                 "The copy holds sessions, actions, tokens and the audit, but not belay.json, agents' files or "
                 "your databases. To restore it, stop Belay, delete .belay/store.db*, and put it there as store.db."}};
}

} // namespace belay
