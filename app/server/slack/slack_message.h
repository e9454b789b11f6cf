#pragma once

#include "models/records/action.h"
#include "models/records/row_change.h"

/// What Belay says in Slack. All that comes from a model, a person or the data is `plain_text`, in which Slack reads no
/// mention, link or markup.
namespace belay {

/// The arguments of `chat.postMessage` or `chat.update`, but for where it goes. A button's value is the card's id, a
/// space and its digest. `link` may be empty.
Json slackCard(const Action& card, const RowChanges& firstRows, const QString& link, bool withButtons);
Json slackNotice(const QString& text);

struct SlackClick
{
    CommandId id; ///< The same if Slack delivers it twice.
    bool approves = false;
    ActionId card;
    QString digest;
    QString team;
    QString user;
    QString channel;
};

/// None unless the payload of `block_actions` is of one of a card's buttons.
std::optional<SlackClick> slackClickIn(const Json& payload);

} // namespace belay
