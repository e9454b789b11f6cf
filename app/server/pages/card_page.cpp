#include "app/server/pages/card_page.h"

#include "app/server/pages/frame.h"
#include "models/base/text.h"
#include "models/presentation/discussion_wording.h"
#include "models/presentation/review_wording.h"
#include "models/presentation/sql_layout.h"
#include "models/presentation/team_wording.h"

namespace belay {
namespace {

constexpr int runningReloadSeconds = 3;

QString quotation(const QString& caption, const QString& text)
{
    return page::paragraph(caption, "muted")
        + (text.trimmed().isEmpty() ? QString() : "<blockquote>" + htmlLines(text.trimmed()) + "</blockquote>");
}

QString cardHeading(const Visit& visit, const Action& action)
{
    QString when = page::span(visit.now - action.createdAt) + " ago";
    if (action.status == ActionStatus::Proposed)
        when += " · expires in " + page::span(action.expiresAt - visit.now);
    const QStringList story = QStringList{DiscussionWording::request(action)} + DiscussionWording::edits(action);
    QString html = page::statusMark(action) + R"( <span class="muted">· )" + when + "</span><h1>"
        + htmlText(cardTitle(action)) + "</h1>" + page::paragraph(DiscussionWording::titleCaption(action), "muted");
    for (const QString& line : story)
        html += page::paragraph(line);
    const QString people = CardWording::people(action.requestedBy, action.proposedBy, action.editedBy);
    return html + page::paragraph(capitalised(people), "muted");
}

QString cardStanding(const Visit& visit, const Action& action)
{
    const std::optional<Timestamp> decidedAt = action.decidedAt();
    const QString at = decidedAt ? toIsoText(*decidedAt).first(16).replace('T', ' ') + " UTC" : QString();
    QString html = page::paragraph(CardWording::outcome(action, at), "strong") + page::paragraph(action.note)
        + page::notes(TeamWording::lines(action));
    for (const auto& [other, words] :
         {std::pair{action.replacedBy, "Open the card that replaces it"}, std::pair{action.undoneBy, "Open its undo"},
          std::pair{action.undoes, "Open what it undoes"}}) {
        if (!other.isEmpty())
            html += "<p>" + page::link(visit.inboxLink(other), words) + "</p>";
    }
    return page::section({}, html);
}

QString cardWarnings(const CardView& view)
{
    QString html = page::notes(ReviewWording::concerns(view.action));
    for (const Overlap& overlap : view.overlaps.items) {
        QStringList others;
        for (const ActionId& other : overlap.with)
            others << other.text;
        html += page::note({CardWording::overlap(overlap.rows, others), Severity::Attention});
    }
    return page::section({}, html, "alert");
}

QString cardChecks(const Action& action)
{
    QString html;
    for (const CheckResult& check : action.checks)
        html += page::paragraph((check.passed ? "✓ " : "✕ ") + check.name, check.passed ? "good" : "bad");
    for (const QString& remark : CardWording::remarks(action))
        html += page::note({remark, Severity::Attention});
    html += page::note(CardWording::undoOutlook(action));
    if (isOpen(action.status))
        html += page::note(CardWording::guarantee(action));
    return page::section("Checks", html);
}

QString cardDetails(const Action& action)
{
    const QString sql = sqlOf(action);
    QString facts;
    const auto add = [&facts](const QString& name, const QString& value) {
        if (!value.isEmpty())
            facts += "<dt>" + htmlText(name) + "</dt><dd>" + htmlText(value) + "</dd>";
    };
    add("Card", action.id.text);
    add("Source", action.source);
    if (sql.isEmpty() && traitsOf(action.kind).hasRows) {
        for (const auto& parameter : action.params.items())
            add(exactText(parameter.key()), toText(parameter.value()));
    }
    const QString partNote = action.leftOut > 0
        ? "Some of this SQL's rows were left out. It is not run: the card writes the rows that it shows."
        : "";
    return page::folded("SQL",
                        sql.isEmpty() ? sql
                                      : page::section({},
                                                      page::paragraph(partNote, "muted") + "<pre>"
                                                          + htmlLines(laidOutSql(sql)) + "</pre>"))
        + page::folded("Details", page::section({}, page::paragraph(action.description) + "<dl>" + facts + "</dl>"));
}

QString cardDiscussion(const Action& action)
{
    QString html =
        action.reason.trimmed().isEmpty() ? QString() : quotation(CardWording::reasonCaption(action), action.reason);
    for (const Comment& comment : action.comments)
        html += quotation(DiscussionWording::caption(comment), comment.text);
    return page::section("Discussion", html + page::paragraph(DiscussionWording::pending(action), "muted"));
}

/// Enter in the text presses no button, so nothing is approved by the way.
QString cardForm(const Visit& visit, const CardView& view)
{
    const Action& action = view.action;
    const QString address = visit.inboxLink(action.id);
    const auto button = [&](CardChoice choice, const char* verb, const QString& words, const char* look = "") {
        if (!clientMay(action, choice))
            return QString();
        return QString(R"(<button id="%1" class="%2" formaction="%3/%1">%4</button>)")
            .arg(verb, look, htmlText(address), htmlText(words));
    };
    const QString others =
        button(CardChoice::Comment, "comments", "Comment") + button(CardChoice::Reject, "reject", "Reject");
    const QString approve = button(CardChoice::Approve, "approve", ReviewWording::approval(action),
                                   ReviewWording::needsCare(action) ? "filled careful" : "filled");
    const bool awaitsDeciders = action.status == ActionStatus::Proposed && allows(view.you.role, Permission::Operate);
    const Result<> eligible = awaitsDeciders && approve.isEmpty() ? checkMayApprove(action, view.you) : Done{};
    QString whyNot = eligible ? QString() : page::paragraph(eligible.error().message, "muted");
    if (others.isEmpty() && approve.isEmpty())
        return whyNot;

    const QString caption =
        clientMay(action, CardChoice::Reject) ? "A comment, or a note with your decision" : "A comment";
    return page::form(visit, address + "/comments", {{"digest", action.digest}, {"once", randomText(20)}},
                      QString(R"(<label for="text">%1</label><textarea id="text" name="text" rows="2">)"
                              "\n%2</textarea>"
                              R"(<div class="pair">%3</div>%4)")
                          .arg(caption, view.typed.toHtmlEscaped(), others, approve))
        + whyNot;
}

} // namespace

QString cardPage(const Visit& visit, const CardView& view)
{
    const Action& action = view.action;
    const QString html = page::banner(visit, view.you) + "<main>"
        + page::section({}, page::paragraph(view.refusal), "refusal") + cardHeading(visit, action) + cardWarnings(view)
        + cardStanding(visit, action) + changesHtml(visit, view) + cardChecks(action) + cardDiscussion(action)
        + cardDetails(action) + cardForm(visit, view) + "</main>";
    const bool isRunning = action.phase == Phase::Due && view.refusal.isEmpty();
    return page::framed(cardTitle(action), html, isRunning ? runningReloadSeconds : 0);
}

} // namespace belay
