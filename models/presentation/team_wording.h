#pragma once

#include "models/presentation/card_wording.h"

namespace belay {

/// The words for a card that several people decide. Every result is plain text.
class TeamWording
{
    Q_DECLARE_TR_FUNCTIONS(TeamWording)

public:
    /// "Needs 2 of leads", for a status or a list. Empty unless it waits for particular people.
    static QString needs(const Action& action);
    /// Who has approved, whom it waits for and why, and whether the glass was broken.
    static std::vector<CardNote> lines(const Action& action);
    /// "lee and kim", or the rule that approved it.
    static QString approvers(const Action& action);

    /// What has become of it, for whoever asked. Empty while there is nothing to tell.
    static QString toRequester(const Action& action);
    static QString glassBroken(const Event& event);

private:
    static QString howMany(const Action& action, const ApprovalNeed& need);
    static CardNote waitsFor(const Action& action, const ApprovalNeed& need);
    static QString listed(const QStringList& names, const QString& beforeLast);
};

} // namespace belay
