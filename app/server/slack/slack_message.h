#pragma once

#include "models/records/action.h"
#include "models/records/row_change.h"

/// What Belay says in Slack. All that comes from a model, a person or the data is `plain_text`, in which Slack reads no
/// mention, link or markup.
namespace belay {

constexpr auto slackApproveButton = "approve";
constexpr auto slackRejectButton = "reject";

/// The arguments of `chat.postMessage` or `chat.update`, but for where it goes. A button's value is the card's id, a
/// space and its digest. `link` may be empty.
Json slackCard(const Action& card, const RowChanges& firstRows, const QString& link, bool withButtons);
Json slackNotice(const QString& text);

} // namespace belay
