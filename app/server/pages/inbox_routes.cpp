#include "app/server/pages/card_page.h"
#include "app/server/pages/inbox_page.h"
#include "app/server/pages/page_call.h"
#include "app/server/rest/route_groups.h"
#include "models/base/digest.h"
#include "models/client/replies.h"

#include <QTimer>

namespace belay {
namespace {

constexpr int reportsOnAPage = 10;
constexpr int cardsOnAPage = 50;
constexpr int recentCardsOnAPage = 10;
constexpr int rowsOnAPage = 25;

/// Fills a view from several queries at once, and then answers with its page.
template<class View>
class PageReader : public QObject
{
public:
    using Render = QString (*)(const Visit&, const View&);

    PageReader(RestCall& call, View view, Render render, int status = 200)
        : QObject(&call), m_call(call), m_view(std::move(view)), m_render(render), m_status(status)
    { }

    template<class Q>
    void read(const Q& query, typename Q::Reply View::*part)
    {
        if (!allows(m_call.caller.actor.role, Q::permission))
            return;
        ++m_awaited;
        m_call.connection->query(query, this, [this, part](Result<typename Q::Reply> reply) {
            if (!reply)
                return failPage(m_call, reply.error());
            m_view.*part = *std::move(reply);
            if (--m_awaited == 0)
                m_call.exchange.respond(http::htmlResponse(m_render(visitOf(m_call), m_view), m_status));
        });
    }

private:
    RestCall& m_call;
    View m_view;
    Render m_render;
    int m_status;
    int m_awaited = 0;
};

void showInbox(RestCall& call)
{
    ListActions waiting{.statuses = {ActionStatus::Proposed}, .order = Order::OldestFirst, .limit = cardsOnAPage};
    ListActions recent{.limit = recentCardsOnAPage};
    for (const QString& status : allNames<ActionStatus>())
        recent.statuses.push_back(enumNamed<ActionStatus>(status).value());
    std::erase(recent.statuses, ActionStatus::Proposed);

    auto* reader = new PageReader<InboxView>(call, {}, inboxPage);
    reader->read(GetWorkspace{}, &InboxView::workspace);
    reader->read(recent, &InboxView::recent);
    reader->read(waiting, &InboxView::waiting);
    if (allows(call.caller.actor.role, ListAutomations::permission))
        reader->read(ListSessions{.limit = reportsOnAPage, .reportsOnly = true}, &InboxView::reports);
    waiting.mine = true;
    reader->read(waiting, &InboxView::mine);
}

void withCard(RestCall& call, const std::function<void(const Action&)>& next)
{
    const ActionId id{stringIn(member(call.arguments, "id"))};
    call.connection->query(GetAction{id}, &call, [&call, next](const Result<Action>& action) {
        return action ? next(*action) : failPage(call, action.error());
    });
}

void replyWithCard(RestCall& call, const std::optional<Error>& refusal)
{
    withCard(call, [&call, refusal](const Action& action) {
        ListChanges shown = changesOf(action);
        shown.limit = rowsOnAPage;
        shown.unusual = member(call.arguments, "unusual") == true;
        if (const Json& after = member(call.arguments, "after"); after.is_number())
            shown.after = after.get<qint64>();
        const CardView view{.you = call.caller.actor,
                            .action = action,
                            .shown = shown,
                            .refusal = refusal ? refusal->message : QString(),
                            .typed = http::fieldOf(http::parseForm(call.body), "text")};
        auto* reader = new PageReader<CardView>(call, view, cardPage, refusal ? statusFor(refusal->code) : 200);
        reader->read(shown, &CardView::rows);
        reader->read(TallyChanges{action.id}, &CardView::tally);
        reader->read(ListOverlaps{.action = action.id}, &CardView::overlaps);
    });
}

void showCard(RestCall& call)
{
    replyWithCard(call, {});
}

void refuseForm(RestCall& call, const Error& error)
{
    return http::wantsPage(call.exchange.request()) ? replyWithCard(call, error) : failPage(call, error);
}

/// Sends the browser back to the card, once an approval that was the last has had its outcome.
void returnToCard(RestCall& call, const Result<Json>& reply)
{
    const Result<Action> action = reply ? decode<Action>(*reply) : reply.error();
    if (!action)
        return refuseForm(call, action.error());
    const auto leave = [&call, id = action->id] {
        call.exchange.respond(http::redirectResponse(visitOf(call).inboxLink(id)));
    };
    if (action->phase != Phase::Due)
        return leave();
    awaitOutcome(*call.connection, action->id, &call, [leave](const Result<Action>& /*ended*/) { leave(); });
    QTimer::singleShot(call.outcomeWait, &call, leave);
}

Command approvalFrom(const Action& action, const QString& text)
{
    ApproveAction command{.id = action.id};
    command.note = text;
    return command;
}

Command rejectionFrom(const Action& action, const QString& text)
{
    return RejectAction{.id = action.id, .reason = text};
}

Command commentFrom(const Action& action, const QString& text)
{
    return CommentOnAction{.id = action.id, .text = text};
}

template<Command (*commandFrom)(const Action&, const QString&)>
void submitCardForm(RestCall& call)
{
    withCard(call, [&call](const Action& action) {
        const http::Form form = http::parseForm(call.body);
        if (http::fieldOf(form, "digest") != action.digest)
            return refuseForm(call, {ErrorCode::Conflict, "This is not the card that was shown. Look at it again."});
        // So that a second tap on the same button gets the first one's answer.
        const CommandId id =
            form.contains("once") ? CommandId{digestOf(call.route->path.toUtf8() + call.body)} : call.commandId;
        call.connection->submit(id, commandFrom(action, http::fieldOf(form, "text").trimmed()),
                                [&call](const Result<Json>& reply) { returnToCard(call, reply); });
    });
}

Route cardFormRoute(const char* verb, const char* summary, Permission permission, void (*run)(RestCall&))
{
    return asPage({.method = "POST",
                   .path = QString("/inbox/{id}/") + verb,
                   .group = "Pages",
                   .summary = summary,
                   .description = "The form of a card's page. Programs use the routes below `/actions`.",
                   .permission = permission,
                   .parameters = {{"digest", "The `digest` of the card that was shown.", true},
                                  {"text", "What was typed."},
                                  {"guard", "From the page. It must come with the cookie."},
                                  {"once", "From the page. The same form sent again takes effect once."}},
                   .replies = {{303, "To the card's page."},
                               {404, "There is no such card."},
                               {409, "The digest is another card's, or the card was already decided."}},
                   .run = run});
}

} // namespace

std::vector<Route> inboxRoutes()
{
    return {
        asPage(about<ListActions>({.method = "GET",
                                   .path = "/inbox",
                                   .group = "Pages",
                                   .summary = "Open the inbox in a browser",
                                   .description = "Pages also take the cookie that signing in or pairing sets.",
                                   .replies = {{200, "A web page that fits a phone."}},
                                   .run = showInbox})),
        asPage(about<ListChanges>(
            {.method = "GET",
             .path = "/inbox/{id}",
             .group = "Pages",
             .summary = "Open a card in a browser",
             .parameters = {{"unusual", "Only the rows that fit no pattern."}, {"after", "Where its rows go on."}},
             .replies = {{200, "A web page that fits a phone."}, {404, "There is no such card."}},
             .run = showCard})),
        cardFormRoute("approve", "Approve from a page", ApproveAction::permission, submitCardForm<approvalFrom>),
        cardFormRoute("reject", "Reject from a page", RejectAction::permission, submitCardForm<rejectionFrom>),
        cardFormRoute("comments", "Comment from a page", CommentOnAction::permission, submitCardForm<commentFrom>),
    };
}

} // namespace belay
