#include "app/server/slack/slack_message.h"

#include "models/base/digest.h"
#include "models/base/text.h"
#include "models/client/replies.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/discussion_wording.h"
#include "models/presentation/review_wording.h"
#include "models/presentation/row_wording.h"
#include "models/presentation/team_wording.h"

#include <QDateTime>
#include <QTimeZone>

namespace belay {
namespace {

constexpr auto slackApproveButton = "approve";
constexpr auto slackRejectButton = "reject";

// Slack's limits, less room for an ellipsis.
constexpr qsizetype longestSlackHeader = 149;
constexpr qsizetype longestSlackSection = 2'999;
constexpr qsizetype longestSlackButton = 74;
constexpr qsizetype longestSlackQuestion = 299;
constexpr qsizetype longestSlackRow = 290;

Json slackText(const QString& text, qsizetype longest = longestSlackSection)
{
    return {{"type", "plain_text"}, {"text", shortened(text, longest)}, {"emoji", false}};
}

QString withSlackEntities(QString text)
{
    return text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
}

/// Slack refuses an empty text.
void addSlackSection(Json& blocks, QStringList lines)
{
    lines.removeAll(QString());
    if (!lines.isEmpty())
        blocks.push_back({{"type", "section"}, {"text", slackText(lines.join('\n'))}});
}

QStringList textsOfNotes(const std::vector<CardNote>& notes, const QString& mark = {})
{
    QStringList lines;
    for (const CardNote& note : notes)
        lines << mark + note.text;
    return lines;
}

Json slackMessage(const QString& gist, const Json& blocks)
{
    // `text` is what a notification shows.
    return {{"text", withSlackEntities(shortened(gist, longestSlackHeader))},
            {"blocks", blocks},
            {"mrkdwn", false},
            {"parse", "none"},
            {"unfurl_links", false},
            {"unfurl_media", false}};
}

void addSlackRows(Json& blocks, const Action& card, const RowChanges& rows)
{
    constexpr qsizetype rowsInSection = 10;
    QStringList lines;
    for (const RowChange& row : rows)
        lines << shortened(RowWording::line(withoutHiddenColumns(row), changesOf(card).set), longestSlackRow);
    if (!rows.empty() && card.changeCount > std::ssize(rows))
        lines << QString("And %1.").arg(counted(card.changeCount - std::ssize(rows), "more row"));
    for (qsizetype first = 0; first < lines.size(); first += rowsInSection)
        addSlackSection(blocks, lines.mid(first, rowsInSection));
}

/// Its note stays out, since that may quote what a database said.
QStringList standingOf(const Action& card)
{
    const qint64 decided = card.decidedAt().value_or(card.createdAt).time_since_epoch().count();
    const QString time = QDateTime::fromMSecsSinceEpoch(decided, QTimeZone::utc()).toString("yyyy-MM-dd HH:mm 'UTC'");
    QStringList lines = textsOfNotes(TeamWording::lines(card));
    if (card.status == ActionStatus::Proposed)
        return lines << CardWording::undoOutlook(card).text;
    const QString outcome = CardWording::outcome(card, time);
    const bool namesDecider = outcome.contains(" by ");
    return lines << (namesDecider ? QString() : DiscussionWording::decider(card)) << outcome;
}

Json slackButtons(const Action& card)
{
    const auto button = [&card](const char* id, const QString& label) -> Json {
        return {{"type", "button"},
                {"action_id", id},
                {"text", slackText(label, longestSlackButton)},
                {"value", card.id.text + ' ' + card.digest}};
    };
    Json buttons = Json::array({button(slackRejectButton, "Reject")});
    if (needBarring(card, Road::Slack))
        return buttons;
    Json& approve = buttons.emplace_back(button(slackApproveButton, ReviewWording::approval(card)));
    if (ReviewWording::needsCare(card)) {
        approve["style"] = "danger";
        approve["confirm"] = {
            {"title", slackText("Are you sure?")},
            {"text",
             slackText(textsOfNotes(ReviewWording::concerns(card)).join(' ') + ' ' + CardWording::summary(card),
                       longestSlackQuestion)},
            {"confirm", slackText("Approve")},
            {"deny", slackText("Back")}};
    }
    return buttons;
}

} // namespace

Json slackCard(const Action& card, const RowChanges& firstRows, const QString& link, bool withButtons)
{
    const QString title = cardTitle(card);
    Json blocks = Json::array();
    blocks.push_back({{"type", "header"}, {"text", slackText(title, longestSlackHeader)}});
    addSlackSection(blocks,
                    QStringList{DiscussionWording::titleCaption(card)}
                        + textsOfNotes(ReviewWording::concerns(card), "⚠ ") + QStringList{CardWording::summary(card)});
    addSlackRows(blocks, card, firstRows);
    addSlackSection(blocks, standingOf(card));

    Json context = Json::array();
    context.push_back(slackText(revealInvisible(CardWording::people(card.requestedBy, card.proposedBy, card.editedBy))
                                + " · " + card.id.text));
    if (!link.isEmpty())
        context.push_back(
            {{"type", "mrkdwn"}, {"text", '<' + withSlackEntities(link) + "|Open the card>"}, {"verbatim", true}});
    blocks.push_back({{"type", "context"}, {"elements", context}});
    if (withButtons && card.status == ActionStatus::Proposed)
        blocks.push_back({{"type", "actions"}, {"elements", slackButtons(card)}});
    return slackMessage(CardWording::status(card).label + ": " + title, blocks);
}

Json slackNotice(const QString& text)
{
    Json blocks = Json::array();
    addSlackSection(blocks, {text.section('\n', 0, 0)});
    addSlackSection(blocks, {text.section('\n', 1).trimmed()});
    return slackMessage(text.section('\n', 0, 0), blocks);
}

std::optional<SlackClick> slackClickIn(const Json& payload)
{
    const Json& actions = member(payload, "actions");
    if (!actions.is_array() || actions.empty())
        return std::nullopt;
    const QString button = stringIn(member(actions.front(), "action_id"));
    const QString value = stringIn(member(actions.front(), "value"));
    const auto idOf = [&payload](const char* key) { return stringIn(member(member(payload, key), "id")); };
    const QString ownTeam = stringIn(member(member(payload, "user"), "team_id"));
    SlackClick click{.approves = button == slackApproveButton,
                     .card = {value.section(' ', 0, 0)},
                     .digest = value.section(' ', 1),
                     .team = ownTeam.isEmpty() ? idOf("team") : ownTeam,
                     .user = idOf("user"),
                     .channel = idOf("channel")};
    if (click.digest.isEmpty() || (!click.approves && button != slackRejectButton))
        return std::nullopt;
    click.id = {digestOf(toBytes(Json::array({click.team, click.user, actions.front()})))};
    return click;
}

} // namespace belay
