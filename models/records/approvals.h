#pragma once

/// Whose approvals a card needs, and whose it has.

#include "models/base/result.h"
#include "models/records/actor.h"

#include <vector>

namespace belay {

struct Action;

/// What one rule demands of a card.
struct ApprovalNeed
{
    QString rule;
    int count = 0;         ///< Of people who did not ask for the card. With 0, the rule only limits the roads.
    QString from;          ///< A person or a group; empty for anybody who may decide.
    std::vector<Road> via; ///< Empty for any.
    QStringList people;    ///< Who could still give one of these approvals.

    /// Whether the demand is the same, whatever its rule is called.
    [[nodiscard]] bool asksTheSameAs(const ApprovalNeed& other) const
    {
        return count == other.count && from == other.from && via == other.via;
    }

    static void fields(auto& self, auto field)
    {
        field("rule", self.rule);
        field("count", self.count);
        field("from", self.from);
        field("via", self.via);
        field("people", self.people);
    }
};

/// One person's vote for one card.
struct Approval
{
    Person by; ///< As they were then.
    Timestamp at;
    Road via = Road::Token;

    static void fields(auto& self, auto field)
    {
        field("by", self.by.name);
        field("at", self.at);
        field("via", self.via);
        field("groups", self.by.groups);
        field("is_owner", self.by.isOwner);
    }
};

/// The need of that card which bars approvals by this road, if any does.
const ApprovalNeed* needBarring(const Action& action, Road road);
/// How many more people must approve for this need.
int missingFor(const Action& action, const ApprovalNeed& need);
/// Whether it has an approval by a person, and all that its rules demand.
bool hasItsApprovals(const Action& action);

/// Whether that actor's approval would count towards this need.
bool wouldCountFor(const Action& action, const ApprovalNeed& need, const Actor& actor);
/// Why the card's needs keep somebody whose role may decide from approving it.
Result<> checkMayApprove(const Action& action, const Actor& actor);

} // namespace belay
