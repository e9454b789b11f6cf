#pragma once

/// Everything that a client can ask the engine to do. Each command states its name on the wire, the permission
/// that it needs and the type of its reply. A reply means that the change is on disk.

#include "models/base/large_variant.h"
#include "models/protocol/action_commands.h"
#include "models/protocol/admin_commands.h"
#include "models/protocol/automation_requests.h"
#include "models/protocol/dashboard_requests.h"
#include "models/protocol/discussion_requests.h"
#include "models/protocol/drill_commands.h"
#include "models/protocol/guest_commands.h"
#include "models/protocol/session_commands.h"
#include "models/protocol/settings_requests.h"
#include "models/protocol/slack_requests.h"
#include "models/protocol/team_requests.h"

#include <variant>

namespace belay {

using Commands =
    std::variant<StartSession, SendMessage, SteerAgent, PauseSession, ResumeSession, StopSession, ControlAll, SetBudget,
                 AnswerQuestion, TakeTurn, MarkSuspect, EvaluateDrill, RevealMole, ProposeAction, ApproveAction,
                 RejectAction, EditAction, ResolveAction, AddToken, RevokeToken, AddOwnToken, EndOwnToken,
                 NoteTokenUses, SaveAgent, DeleteAgent, ClearMemory, DeleteSession, EraseAction, ExecuteAction, AddRule,
                 RevokeRule, CallTool, ReleaseCall, ReportCall, VisitGuest, UndoAction, CommentOnAction, SaveDashboard,
                 ChangeSettings, DeleteDashboard, RunAutomation, PauseAutomation, ResumeAutomation, SaveAutomation,
                 DeleteAutomation, DismissReport, OfferSlackLink, LinkSlackUser, UnlinkSlackUser, NoteSlackPost>;
using Command = LargeVariant<Commands>;
extern template struct LargeVariant<Commands>;

} // namespace belay
