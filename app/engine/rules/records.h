#pragma once

/// The records that only the engine sees. Like those of models/records they are stored as JSON, so a field's name
/// is part of the store's format.

#include "app/engine/rules/automation_records.h"
#include "models/protocol/commands.h"
#include "models/records/message.h"
#include "models/records/review.h"
#include "models/records/slack_link.h"

namespace belay {

/// What a call to `get_action` waits for before it runs.
struct Watch
{
    ActionId card;
    Timestamp until;

    static void fields(auto& self, auto field)
    {
        field("card", self.card);
        field("until", self.until);
    }
};

/// A tool call that has no result yet. It is a step to run, unless it waits for an action, a child or an answer.
struct OpenCall
{
    ToolCall call;
    ActionId actionId;
    AgentId child;
    std::optional<Question> question;
    bool mustAsk = false;  ///< A rule asks about it, so even a read becomes a card.
    QString guestKey;      ///< A coding agent's own id for it, or the digest by which an MCP client's retry finds it.
    bool setAside = false; ///< See waiting.h.
    std::optional<Watch> watch;

    [[nodiscard]] bool isWaiting() const { return !actionId.isEmpty() || !child.isEmpty() || question || watch; }

    static void fields(auto& self, auto field)
    {
        field("call", self.call);
        field("action_id", self.actionId);
        field("child", self.child);
        field("question", self.question);
        field("must_ask", self.mustAsk);
        field("guest_key", self.guestKey);
        field("set_aside", self.setAside);
        field("watch", self.watch);
    }
};

/// A stored message that no model call has carried yet.
struct Queued
{
    qint64 seq = 0;
    Origin origin = Origin::Operator;
    QString author;
    QString start; ///< Of its text, for Action::request.
    ActionId card; ///< What a question is about.

    static void fields(auto& self, auto field)
    {
        field("seq", self.seq);
        field("origin", self.origin);
        field("author", self.author);
        field("start", self.start);
        field("card", self.card);
    }
};

/// Something that went badly and that the agent should not keep trying: a rejected proposal or a failing call.
struct Setback
{
    QString digest;
    QString reason;
    int times = 0;

    static void fields(auto& self, auto field)
    {
        field("digest", self.digest);
        field("reason", self.reason);
        field("times", self.times);
    }
};

/// An MCP client's right to a call's one result, which it takes up by repeating the call.
struct Claim
{
    QString digest;
    QString callId;
    ActionId actionId;
    std::optional<Timestamp> until; ///< None while the call is open.

    static void fields(auto& self, auto field)
    {
        field("digest", self.digest);
        field("call_id", self.callId);
        field("action_id", self.actionId);
        field("until", self.until);
    }
};

/// All there is to an agent's progress: a restart continues from this record.
struct Agent
{
    AgentId id;
    qint64 number = 0; ///< It knows the memories numbered below this, so its system prompt stays the same.
    SessionId sessionId;
    QString name;
    QString kind; ///< Its name in the registry.
    AgentId parent;
    QStringList path;  ///< The names from its topmost ancestor down to its own.
    QStringList tools; ///< Names, and patterns for foreign tools.

    QString requestedModel; ///< With `llm`, what the session was started with. They choose `model` for each request.
    std::optional<LlmMode> llm;
    QString model;
    bool offline = false;

    int turn = 0;
    bool thinking = false;  ///< The model call of `turn` is due or under way.
    bool owesReply = false; ///< The model has yet to see a result, or it is this member's turn to speak.
    std::vector<Queued> inbox;
    std::vector<OpenCall> calls; ///< Of `turn`, except those that are set aside.

    bool paused = false;
    bool stopped = false;
    bool failed = false;
    std::optional<Timestamp> endedAt; ///< It takes no more turns.

    // Since an operator last spoke to it:
    int modelCalls = 0;
    std::vector<Setback> setbacks;
    SecretRole secret;

    // A guest takes no turns here:
    std::optional<Presence> presence;
    std::vector<Claim> claims;

    QString requestedBy; ///< The last person whose message it, or else its parent, has been given.
    /// A restored store took it back in time, so it may do again what it has done. No rule approves for it until
    /// this request is over.
    bool rewound = false;
    bool isRoutine = false;          ///< It proposes an automation's declared actions, and has no model.
    std::vector<ChainStep> chain;    ///< Of an automation's run, in its first agent.
    QString privateTo;               ///< See Memory::privateTo.
    QString request;                 ///< See Action::request.
    qint64 requestSeq = 0;           ///< See Memory::request.
    std::vector<ActionId> answering; ///< The cards on which its next answer goes.

    [[nodiscard]] bool isGuest() const { return presence.has_value(); }
    [[nodiscard]] bool isBusy() const { return thinking || !calls.empty() || (owesReply && !endedAt); }

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("number", self.number);
        field("session_id", self.sessionId);
        field("name", self.name);
        field("kind", self.kind);
        field("parent", self.parent);
        field("path", self.path);
        field("tools", self.tools);
        field("requested_model", self.requestedModel);
        field("llm", self.llm);
        field("model", self.model);
        field("offline", self.offline);
        field("turn", self.turn);
        field("thinking", self.thinking);
        field("owes_reply", self.owesReply);
        field("inbox", self.inbox);
        field("calls", self.calls);
        field("paused", self.paused);
        field("stopped", self.stopped);
        field("failed", self.failed);
        field("ended_at", self.endedAt);
        field("model_calls", self.modelCalls);
        field("setbacks", self.setbacks);
        SecretRole::fields(self.secret, field);
        field("presence", self.presence);
        field("claims", self.claims);
        field("requested_by", self.requestedBy);
        field("rewound", self.rewound);
        field("is_routine", self.isRoutine);
        field("chain", self.chain);
        field("private_to", self.privateTo);
        field("request", self.request);
        field("request_seq", self.requestSeq);
        field("answering", self.answering);
    }
};

inline AgentId agentIdOf(const SessionId& session, const QString& name)
{
    return {session.text + '/' + name};
}

/// A person's link to Slack, and the code that would make a new one.
struct SlackAccount
{
    std::optional<SlackLink> link;
    Actor offeredBy;
    QString codeDigest;
    Timestamp codeExpiresAt;

    static void fields(auto& self, auto field)
    {
        field("link", self.link);
        field("offered_by", self.offeredBy);
        field("code_digest", self.codeDigest);
        field("code_expires_at", self.codeExpiresAt);
    }
};

/// What is kept of the single-use token that lets an approved action run.
struct ExecutionToken
{
    QString digest; ///< Of the secret together with the action's digest, which binds the one to the other.
    Timestamp expiresAt;

    static void fields(auto& self, auto field)
    {
        field("digest", self.digest);
        field("expires_at", self.expiresAt);
    }
};

/// Who makes a call, as rules see it.
struct Party
{
    QStringList names;     ///< None for a person who proposes something themselves.
    QStringList ancestors; ///< What is denied to them, or asked about, is so for their subagents too.
    SessionId sessionId;
    std::vector<Person> askers; ///< Not stored, since a card has its own.

    static void fields(auto& self, auto field)
    {
        field("names", self.names);
        field("ancestors", self.ancestors);
        field("session_id", self.sessionId);
    }
};

/// How an action is known when it comes again, and what its card has been told of that.
struct Likeness
{
    QString request; ///< A digest of what was asked for. Empty if doing it twice is no mistake.
    QString rows;    ///< A digest of what it does to rows, however that is spelt. Empty if it changes none.
    bool flaggedOpen = false;
    bool flaggedRun = false;

    static void fields(auto& self, auto field)
    {
        field("request", self.request);
        field("rows", self.rows);
        field("flagged_open", self.flaggedOpen);
        field("flagged_run", self.flaggedRun);
    }
};

struct ActionRecord
{
    Action action;
    AgentId agentId; ///< The agent that waits for its outcome, if any.
    QString effect;  ///< Equal for proposals that would do the same.
    bool edited = false;
    std::optional<ExecutionToken> token;
    int failedAttempts = 0; ///< How often its source was unavailable.
    std::optional<Timestamp> retryAt;
    bool mayHaveWritten = false; ///< An attempt broke off, so only the receipt can tell.
    std::optional<Party> party;  ///< None for a person's own proposal.
    bool harmless = false;
    bool cancelled = false; ///< Its execution is not to begin, and a call is to be broken off.
    bool paused = false;    ///< It has no agent, and was on its way when everything was paused.
    qint64 resultSeq = 0;   ///< The message that holds what its tool answered.
    std::vector<TableTally> tally;
    bool invertible = false; ///< Belay writes it itself, so only its preview can say that it is not `reversible`.
    Likeness likeness;
    std::optional<Timestamp> ranAt;  ///< When Belay learned that it was executed.
    bool recovered = false;          ///< It ran after the moment to which the store was taken back.
    bool needsPerson = false;        ///< It may repeat what a restored store has forgotten, so no rule approves it.
    QString reasonSalt;              ///< Erased with the reason, so that the audit's digest of that confirms no guess.
    qint64 requestSeq = 0;           ///< See Memory::request.
    std::vector<SessionId> watchers; ///< Where a call has waited for news of it.
    std::vector<Pattern> patterns;
    bool divisible = false;     ///< See Preview::divisible.
    std::vector<Person> askers; ///< Who asked for it, steered its agent or edited it.
    Json undoneParams;          ///< For an undo, those of the action that it takes back, however many undos ago.

    static void fields(auto& self, auto field)
    {
        field("action", self.action);
        field("agent_id", self.agentId);
        field("effect", self.effect);
        field("edited", self.edited);
        field("token", self.token);
        field("failed_attempts", self.failedAttempts);
        field("retry_at", self.retryAt);
        field("may_have_written", self.mayHaveWritten);
        field("party", self.party);
        field("harmless", self.harmless);
        field("cancelled", self.cancelled);
        field("paused", self.paused);
        field("result_seq", self.resultSeq);
        field("tally", self.tally);
        field("patterns", self.patterns);
        field("divisible", self.divisible);
        field("invertible", self.invertible);
        field("likeness", self.likeness);
        field("ran_at", self.ranAt);
        field("recovered", self.recovered);
        field("needs_person", self.needsPerson);
        field("askers", self.askers);
        field("undone_params", self.undoneParams);
        field("reason_salt", self.reasonSalt);
        field("request_seq", self.requestSeq);
        field("watchers", self.watchers);
    }
};

/// Whether a member, or a client with the agent role, may see it.
inline bool isOwnedBy(const Action& action, const Actor& actor)
{
    return actor.role == Role::Member ? action.belongsTo == personOf(actor).name : ownerOf(action) == actor.name;
}

/// Whether a member may see it.
inline bool isOwnedBy(const Session& session, const Actor& actor)
{
    return session.startedBy == personOf(actor).name;
}

} // namespace belay
