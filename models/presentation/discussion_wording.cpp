#include "models/presentation/discussion_wording.h"

#include "models/base/text.h"
#include "models/presentation/team_wording.h"

namespace belay {

QString DiscussionWording::titleCaption(const Action& action)
{
    if (action.titleBy.isEmpty())
        return {};
    return revealInvisible(
        tr("Title by %1, not checked. Belay reads it as: %2").arg(action.titleBy, action.computedTitle));
}

QString DiscussionWording::request(const Action& action)
{
    if (action.request.isEmpty())
        return {};
    return revealInvisible(tr("%1 asked \"%2\"").arg(action.requestedBy, shortened(action.request.simplified(), 300)));
}

QStringList DiscussionWording::edits(const Action& action)
{
    QStringList lines;
    for (const CardEdit& edit : action.edits)
        lines << revealInvisible(edit.by + ' ' + edit.what + '.');
    return lines;
}

QString DiscussionWording::caption(const Comment& comment)
{
    QString by = revealInvisible(comment.by);
    switch (comment.kind) {
    case Comment::Kind::Remark:
        break;
    case Comment::Kind::Question:
        return tr("%1 asked").arg(by);
    case Comment::Kind::Answer:
        return tr("%1 answered, not checked").arg(by);
    case Comment::Kind::Approval:
        return tr("%1 approved").arg(by);
    }
    return by;
}

QString DiscussionWording::pending(const Action& action)
{
    return awaitsAnswer(action) ? tr("%1 has not answered yet.").arg(revealInvisible(action.proposedBy)) : QString();
}

QString DiscussionWording::decider(const Action& action)
{
    if (action.decisions.empty())
        return {};
    const CardDecision::Kind last = action.decisions.back().kind;
    if (last == CardDecision::Kind::Approved)
        return tr("Approved by %1").arg(revealInvisible(TeamWording::approvers(action)));
    QStringList names;
    for (const CardDecision& decision : action.decisions) {
        if (decision.kind == last)
            names << revealInvisible(decision.by);
    }
    const QString form = last == CardDecision::Kind::Rejected ? tr("Rejected by %1") : tr("Edited by %1");
    return form.arg(names.join(tr(" and ")));
}

QString DiscussionWording::reading(const Reading& read)
{
    const QString call = QString(read.tool + ' ' + read.arguments).trimmed();
    const QString outcome = read.isError ? tr("failed") : read.summary;
    return revealInvisible(outcome.isEmpty() ? call : QString("%1 (%2)").arg(call, outcome));
}

QString DiscussionWording::keptNotes(qsizetype count)
{
    if (count == 0)
        return {};
    return count == 1
        ? tr("The agent kept a note during this request, and will be given it in later sessions unless you remove it.")
        : tr("The agent kept %1 notes during this request, and will be given them in later sessions unless you "
             "remove them.")
              .arg(count);
}

} // namespace belay
