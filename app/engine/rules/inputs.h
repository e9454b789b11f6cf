#pragma once

#include "app/engine/rules/automation_records.h"
#include "app/engine/rules/reviewed_rows.h"
#include "models/base/large_variant.h"
#include "models/protocol/commands.h"
#include "models/records/automation_plan.h"
#include "models/records/message.h"

namespace belay {

struct CommandInput
{
    Actor actor;
    Command command;
    std::optional<ReviewedProposal> proposal; ///< For a command that `previewNeededBy` asked one for.
    std::optional<DashboardSpec> spec;        ///< For `SaveDashboard`, once its spec has passed its checks.
};

/// Names one model call. A result for a turn that is over, as after a stop, is ignored.
struct TurnId
{
    AgentId agent;
    int turn = 0;
};

struct ModelAnswered
{
    TurnId id;
    Result<ModelReply> reply;
};

struct ModelRetried
{
    TurnId id;
    QString notice;
};

struct ToolAnswered
{
    TurnId id;
    QString callId;
    Result<ToolOutput> output;
    Milliseconds duration{0};
};

/// What an agent says with a proposal, besides the change itself.
struct ProposalTerms
{
    QString reason;
    QString title;
    bool dryRun = false;
    std::optional<qint64> expectRows;
    ActionId replaces;
    ActionId undoes;
};

/// A call to `propose_action` has passed its checks and been previewed.
struct CallPreviewed
{
    TurnId id;
    QString callId;
    ReviewedProposal proposal;
    ProposalTerms terms;
};

/// A source has been asked for a preview, and no card comes of it.
struct PreviewDropped
{
    Proposal proposal; ///< It needs no rows.
    std::optional<ErrorCode> error;
    AgentId agent;
    QString actor; ///< Instead of an agent.
};

/// The rules may have changed since the calls that have no result yet were opened.
struct RulesChanged
{
};

/// The spec in a call to `publish_dashboard` has passed its checks.
struct CallPublished
{
    TurnId id;
    QString callId;
    DashboardId dashboard; ///< The one that it revises, if any.
    DashboardSpec spec;
    Milliseconds duration{0};
    std::vector<Json> glances; ///< What its first widgets show. The rules decide which of them the agent may see.
};

struct TokenMinted
{
    ActionId id;
    QString secret;
};

struct TokenPresented
{
    ActionId id;
    QString secret;
};

struct ExecutionEnded
{
    ExecutionEnded(ActionId action, Execution outcome, bool wasCalledOff = false);

    ActionId id;
    Execution execution; ///< Its rows have moved to one of the next two.
    RowSet written;
    ReviewedRows fresh;
    bool calledOff = false; ///< A pause or a stop kept this attempt from writing.
};

/// The action's deadline has come, or the configuration has changed.
struct ActionReviewed
{
    ActionId id;
};

/// The session's deadline has come.
struct SessionReviewed
{
    SessionId id;
};

/// The automation's deadline has come, or the configuration has changed.
struct AutomationReviewed
{
    AutomationId id;
};

struct WatchRead
{
    AutomationId id;
    WatchQuery watch;
    Result<WidgetData> rows;
    /// Set if `rows` were read just after one of the automation's own actions ran: these are from just before.
    std::optional<WidgetData> before;
};

/// The action was executing when the last engine ended.
struct ExecutionInterrupted
{
    ActionId id;
};

/// What became of an action after the last that the store knows of it.
struct LaterOutcome
{
    Action action; ///< As a receipt, or a store that was replaced, has it.
    Timestamp time;
    std::optional<RowChanges> written;
};

/// The store has been compared with what lies outside it. A source that is late gets an input of its own.
struct StoreChecked
{
    bool atStart = false;
    bool isBackup = false;
    bool isShorter = false; ///< An engine has left this workspace with a longer audit.
    std::vector<LaterOutcome> laterOutcomes;
    QStringList revokedTokens;
    QStringList revokedRules;
    std::map<QString, Rule> laterRules; ///< By name, those that ask or deny, were made since and still stood.
    QStringList unchecked;              ///< The sources whose receipts have not been seen yet.

    [[nodiscard]] bool showsRestore() const
    {
        return isBackup || isShorter || !laterOutcomes.empty() || !revokedTokens.isEmpty();
    }
};

/// These were older than `retention` allows, and no open work needed them.
struct RetentionDue
{
    Retention retention;
    std::vector<SessionId> sessions;
    std::vector<ActionId> actions;
};

using Inputs =
    std::variant<CommandInput, ModelAnswered, ModelRetried, ToolAnswered, CallPreviewed, PreviewDropped, RulesChanged,
                 CallPublished, TokenMinted, TokenPresented, ExecutionEnded, ActionReviewed, SessionReviewed,
                 ExecutionInterrupted, StoreChecked, AutomationReviewed, WatchRead, RetentionDue>;
using Input = LargeVariant<Inputs>;
extern template struct LargeVariant<Inputs>;

} // namespace belay
