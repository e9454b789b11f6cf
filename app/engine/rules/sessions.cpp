#include "app/engine/rules/sessions.h"

#include "app/engine/rules/budget.h"
#include "app/engine/rules/crews.h"
#include "app/engine/rules/needs.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay::rules {
namespace {

QStringList grantedByBoth(const QStringList& own, const QStringList& parents)
{
    QStringList both;
    std::ranges::copy_if(own, std::back_inserter(both), [&](const QString& tool) { return grants(parents, tool); });
    std::ranges::copy_if(parents, std::back_inserter(both), [&](const QString& tool) { return grants(own, tool); });
    both.removeDuplicates();
    return both;
}

Result<Session*> sessionToSpeakTo(Draft& draft, const SessionId& id)
{
    Result<Session*> session = sessionToEdit(draft, id);
    if (session && (*session)->guest)
        return Error{ErrorCode::Conflict,
                     "This agent runs elsewhere, so it takes no messages. You can pause or stop it."};
    return session;
}

Result<> equip(Draft& draft, const Session& session, Agent& agent)
{
    if (agent.isRoutine || (session.crew && session.crew->external))
        return Done{};
    const auto setup = draft.setupOf({agent.kind, agent.requestedModel, agent.llm});
    if (!setup)
        return setup.error();
    agent.kind = setup->name;
    agent.model = setup->model;
    agent.offline = setup->offline;
    agent.tools = setup->tools;
    const Agent* parent = agent.parent.isEmpty() ? nullptr : draft.find(agent.parent);
    if (parent)
        agent.tools = grantedByBoth(agent.tools, parent->tools);
    agent.tools.removeIf([&](const QString& tool) { return !gameAllowsTool(session, tool); });
    return Done{};
}

QString unusedName(const Draft& draft, const Session& session, const QString& kind)
{
    QString name = kind;
    for (int count = 2; draft.find(agentIdOf(session.id, name)); ++count)
        name = kind + '-' + QString::number(count);
    return name;
}

Result<SessionId> idFor(Draft& draft, const StartSession& command)
{
    static const QRegularExpression form(R"(\A[^\p{C}/]{1,200}\z)");
    const SessionId& id = command.requestedId;
    if (id.isEmpty())
        return draft.newId<SessionId>("ses_");
    if (!form.match(id.text).hasMatch())
        return Error{ErrorCode::Invalid, "A session's id must be 1 to 200 visible characters, without \"/\"."};
    if (draft.find(id))
        return Error{ErrorCode::Conflict, QString("Session %1 already exists.").arg(id.text)};
    return id;
}

Result<> addTopAgents(Draft& draft, Session& session, const StartSession& command)
{
    for (const QString& name : command.agents.isEmpty() ? QStringList{QString()} : command.agents) {
        if (session.agents.contains(name))
            return Error{ErrorCode::Invalid, QString("\"agents\" names \"%1\" twice.").arg(name)};
        if (const auto named = checkAgentName(name); !named && !command.agents.isEmpty())
            return named.error();
        const auto added = addAgent(draft, session, name, {.requestedModel = command.model, .llm = command.llm});
        if (!added)
            return added.error();
        session.agents << (*added)->name;
    }
    return Done{};
}

Agent& mainAgent(Draft& draft, const Session& session)
{
    return draft.edit(agentIdOf(session.id, agentSpokenTo(draft, session)));
}

Result<Subject> speakTo(Draft& draft, Session& session, const QString& text)
{
    const auto message = enqueue(draft, mainAgent(draft, session), Origin::Operator, draft.person().name, text);
    if (!message)
        return message.error();
    (*message)->shared = session.crew.has_value();
    if (session.title.isEmpty())
        session.title = shortened(startOf(text, 1000).simplified(), 80);
    session.answer.clear();
    beginRequest(session);
    return Subject(session.id);
}

} // namespace

QString agentSpokenTo(const Draft& draft, const Session& session)
{
    const auto hasModel = [&](const QString& name) { return !draft.find(agentIdOf(session.id, name))->isRoutine; };
    const auto latest = std::find_if(session.agents.rbegin(), session.agents.rend(), hasModel);
    return session.firing && latest != session.agents.rend() ? *latest : session.agents.front();
}

Result<Session*> sessionToEdit(Draft& draft, const SessionId& id)
{
    if (!draft.find(id))
        return noSuch(id);
    return &draft.edit(id);
}

Result<Agent*> agentToEdit(Draft& draft, const Session& session, const QString& name)
{
    const AgentId id = agentIdOf(session.id, name);
    if (draft.find(id))
        return &draft.edit(id);
    QStringList names;
    for (const Member& member : session.members)
        names << member.name;
    return Error{ErrorCode::Invalid,
                 QString("Session %1 has no agent \"%2\". Its agents are %3.")
                     .arg(session.id.text, shortened(name, 80), shortened(names.join(", "), 500))};
}

Result<Agent*> addAgent(Draft& draft, Session& session, const QString& kind, Agent agent)
{
    if (std::ssize(session.members) >= maxAgentsPerSession)
        return Error{ErrorCode::LimitExceeded,
                     QString("A session may hold at most %1 agents.").arg(maxAgentsPerSession)};
    agent.kind = kind;
    if (const auto equipped = equip(draft, session, agent); !equipped)
        return equipped.error();
    const Agent* parent = agent.parent.isEmpty() ? nullptr : draft.find(agent.parent);
    agent.requestedBy = parent ? parent->requestedBy : draft.person().name;
    if (parent || draft.role() == Role::Member)
        agent.privateTo = parent ? parent->privateTo : session.startedBy;
    agent.request = parent ? parent->request : QString();
    agent.requestSeq = parent ? parent->requestSeq : 0;
    agent.rewound = parent && parent->rewound;
    agent.number = draft.context().nextNumber();
    agent.sessionId = session.id;
    agent.name = unusedName(draft, session, agent.kind);
    agent.id = agentIdOf(session.id, agent.name);
    agent.path << agent.name;
    session.members.push_back({.name = agent.name});
    const AgentId id = agent.id;
    return &(draft.records().agents[id] = std::move(agent));
}

Result<> restart(Draft& draft, Session& session)
{
    if (session.firing && session.status == SessionStatus::Failed) {
        if (const auto& runs = draft.records().automation(session.firing->automation).runs; !runs.empty())
            return Error{ErrorCode::Conflict, QString("Its automation is running in %1.").arg(runs.front().text)};
    }
    for (const QString& name : session.agents) {
        Agent& agent = draft.edit(agentIdOf(session.id, name));
        if (const auto equipped = equip(draft, session, agent); !equipped)
            return equipped.error();
        agent.modelCalls = 0;
        if (session.status != SessionStatus::Failed) {
            agent.stopped = agent.paused = agent.rewound = false;
            agent.endedAt.reset();
        }
    }
    beginRequest(session);
    session.status = SessionStatus::Running;
    session.statusReason.clear();
    session.heldByOperator = false;
    return Done{};
}

Result<Message*> enqueue(Draft& draft, Agent& recipient, Origin origin, const QString& author, const QString& text)
{
    if (recipient.isRoutine)
        return Error{ErrorCode::Conflict, "This step is a declared action, so there is no model to read that."};
    if (text.size() > maxInputBytes)
        return Error{ErrorCode::LimitExceeded, "The message is longer than the limit of 4 MiB."};
    if (std::ssize(recipient.inbox) >= maxQueuedMessages) {
        return Error{ErrorCode::LimitExceeded,
                     QString("%1 already has the limit of %2 waiting.")
                         .arg(recipient.name, counted(maxQueuedMessages, "queued message"))};
    }
    Message& message = draft.write(recipient, MessageRole::User, text);
    message.turn = 0;
    message.origin = origin;
    message.author = author;
    recipient.inbox.push_back({message.seq, origin, author, shortened(text, 1'000).trimmed()});
    return &message;
}

Result<Subject> handle(Draft& draft, const StartSession& command)
{
    const Result<SessionId> id = idFor(draft, command);
    if (!id)
        return id.error();
    if (const auto valid = checkBudget(command.budget.value_or(Budget{})); !valid)
        return valid.error();
    const Result<std::optional<Crew>> crew = crewFor(command);
    if (!crew)
        return crew.error();
    if (toBytes(command.labels).size() > 64 * kibibyte)
        return Error{ErrorCode::LimitExceeded, "The labels are larger than the limit of 64 KiB."};

    Session& session =
        draft.records().sessions[*id] = {.id = *id,
                                         .number = draft.context().nextNumber(),
                                         .usage = {.cost = 0},
                                         .budget = command.budget.value_or(draft.context().setup.budget()),
                                         .crew = *crew,
                                         .channel = command.channel,
                                         .labels = command.labels,
                                         .createdAt = draft.now()};
    session.startedBy = draft.person().name;
    noteAsker(draft, session);
    if (asksForGame(command))
        openGame(session);
    if (const auto added = addTopAgents(draft, session, command); !added)
        return added.error();
    dealSecretRoles(draft, session);

    const Agent& main = mainAgent(draft, session);
    const QString model = command.external ? "models elsewhere" : main.offline ? "the offline model" : main.model;
    draft.log(session, EventType::SessionStarted, Severity::Info, session.agents.join(", ") + " with " + model)
        .details = {{"agents", session.agents.join(", ")}, {"model", main.model}};

    const bool prompted = !command.prompt.trimmed().isEmpty();
    if (prompted || session.crew)
        session.status = SessionStatus::Running;
    if (prompted)
        return speakTo(draft, session, command.prompt);
    if (session.crew)
        session.title = shortened(crewTitle(session), 80);
    return Subject(session.id);
}

Result<Subject> handle(Draft& draft, const SendMessage& command)
{
    const auto found = sessionToSpeakTo(draft, command.id);
    if (!found)
        return found.error();
    Session& session = **found;
    if (command.text.trimmed().isEmpty())
        return Error{ErrorCode::Invalid, "\"text\" must not be empty."};
    if (session.crew && session.crew->external)
        return Error{ErrorCode::Conflict,
                     "This crew runs elsewhere, so it takes only commands. Steer one of its agents."};
    if (const auto running = isActive(session) ? Done{} : restart(draft, session); !running)
        return running.error();
    noteAsker(draft, session);
    if (session.firing && mainAgent(draft, session).endedAt)
        return Error{ErrorCode::Conflict, "No agent is at work in this run now. You can pause or stop it."};
    draft.log(session, EventType::MessageSent, Severity::Info, "to " + session.agents.join(", "));
    return speakTo(draft, session, command.text);
}

Result<Subject> handle(Draft& draft, const SteerAgent& command)
{
    const auto found = sessionToSpeakTo(draft, command.id);
    if (!found)
        return found.error();
    Session& session = **found;
    const auto recipient = agentToEdit(draft, session, command.agent);
    if (!recipient)
        return recipient.error();
    Agent& agent = **recipient;
    if (command.command.trimmed().isEmpty())
        return Error{ErrorCode::Invalid, "\"command\" must not be empty."};
    if (agent.endedAt)
        return Error{ErrorCode::Conflict, QString("%1 has ended, so it takes no more commands.").arg(agent.name)};

    const bool atRest = session.status == SessionStatus::Idle || session.status == SessionStatus::Completed;
    if (const auto running = atRest && !session.crew ? restart(draft, session) : Done{}; !running)
        return running.error();
    const auto message = enqueue(draft, agent, Origin::Command, draft.person().name, command.command);
    if (!message)
        return message.error();
    const qint64 seq = (*message)->seq;
    noteAsker(draft, session);
    draft.log(session, EventType::CommandQueued, Severity::Info, "for " + agent.name).details = {{"agent", agent.name},
                                                                                                 {"message", seq}};
    return Subject(MessageSeq{seq});
}

} // namespace belay::rules
