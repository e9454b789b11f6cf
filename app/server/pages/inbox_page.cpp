#include "app/server/pages/inbox_page.h"

#include "app/server/pages/frame.h"
#include "models/base/text.h"
#include "models/presentation/review_wording.h"

namespace belay {
namespace {

constexpr int inboxReloadSeconds = 30;

QString inboxEntry(const Visit& visit, const Action& action)
{
    const std::vector<CardNote> concerns = ReviewWording::concerns(action);
    const QString people = CardWording::people(action.requestedBy, action.proposedBy, action.editedBy);
    return QString(R"(<a href="%1"><h3>%2</h3>%3%4<p>%5 <span class="muted">%6</span></p></a>)")
        .arg(htmlText(visit.inboxLink(action.id)), htmlText(cardTitle(action)),
             page::paragraph(action.summary, "muted"), concerns.empty() ? QString() : page::note(concerns.front()),
             page::statusMark(action), htmlText("· " + page::span(visit.now - action.createdAt) + " ago · " + people));
}

QString inboxList(const Visit& visit, const QString& heading, const std::vector<Action>& actions, bool hasMore)
{
    QString html;
    for (const Action& action : actions)
        html += inboxEntry(visit, action);
    if (hasMore)
        html += "<div>" + page::paragraph("These are the oldest. More appear as they are decided.", "muted") + "</div>";
    return page::section(heading, html, "list");
}

QString reportList(const Visit& visit, const std::vector<Session>& runs)
{
    constexpr qsizetype longestReport = 5'000;
    QString html;
    for (const Session& run : runs) {
        const bool failed = run.status == SessionStatus::Failed;
        const QString caption =
            QString(failed ? "%1 failed %2 ago" : "%1, %2 ago").arg(run.title, page::span(visit.now - run.createdAt));
        html += "<div>" + page::paragraph(caption + (run.offline ? " (offline model)" : ""), "muted")
            + page::paragraph(shortened(failed ? run.statusReason : run.answer, longestReport)) + "</div>";
    }
    return page::section("Reports", html, "list");
}

} // namespace

QString inboxPage(const Visit& visit, const InboxView& view)
{
    std::vector<Action> others = view.waiting.items;
    std::erase_if(others, isMine);

    QString html = page::banner(visit, view.workspace.you) + "<main><h1>Inbox</h1>"
        + page::section({}, page::paragraph(view.workspace.overview.problem), "refusal");
    if (view.mine.items.empty())
        html += page::paragraph("Nothing waits for you.", "muted");
    html += inboxList(visit, "Waiting for you", view.mine.items, view.mine.next.has_value())
        + inboxList(visit, "Waiting for others", others, !others.empty() && view.waiting.next)
        + reportList(visit, view.reports.items) + inboxList(visit, "Recent", view.recent.items, false) + "</main>";

    const QString count = view.mine.items.empty()
        ? QString()
        : QString("(%1%2) ").arg(QString::number(view.mine.items.size()), view.mine.next ? "+" : "");
    return page::framed(count + "Inbox of " + visit.workspace, html, inboxReloadSeconds);
}

} // namespace belay
