#include "app/engine/rules/automations.h"

#include "app/engine/rules/chains.h"
#include "app/engine/rules/sessions.h"
#include "app/engine/rules/settle.h"
#include "models/base/codec.h"
#include "models/base/digest.h"
#include "models/base/name_lookup.h"
#include "models/base/names.h"
#include "models/base/text.h"

namespace belay::rules {
namespace {

constexpr std::chrono::hours firingWindow{1};
// As for cron, a clock that goes back further than this has been corrected, and its schedules start afresh.
constexpr std::chrono::hours clockCorrection{3};
constexpr std::size_t maxWaitingRuns = 100;

Result<const AutomationPlan*> planNamed(const Draft& draft, const QString& name)
{
    if (const AutomationPlan* plan = planOf(draft.context().setup, name))
        return plan;
    QStringList known;
    for (const auto& [each, plan] : draft.context().setup.automations())
        known << each;
    return unknownName("automation", name, known, ErrorCode::NotFound);
}

Event& logAutomation(Draft& draft, const QString& name, EventType type, Severity severity, const QString& what)
{
    Event& event = draft.log(type, severity, what.isEmpty() ? name : name + ": " + what);
    event.details = {{"automation", name}};
    return event;
}

void planNextRun(AutomationRecord& record, const AutomationPlan& plan, Timestamp now)
{
    record.schedule = plan.schedule ? plan.schedule->text() : QString();
    record.nextRunAt = plan.schedule ? std::optional(plan.schedule->nextAfter(now)) : std::nullopt;
    record.plannedAt = now;
}

bool isPlanned(const AutomationRecord& record, const AutomationPlan& plan, Timestamp now)
{
    return plan.schedule ? record.schedule == plan.schedule->text() && now + clockCorrection >= record.plannedAt
                         : !record.nextRunAt;
}

/// The audit gets no cause, since that may quote data.
void countFailure(Draft& draft, const QString& name, const QString& cause)
{
    AutomationRecord& record = draft.records().editAutomation(name);
    if (!record.paused)
        record.notice = "Its last run failed. " + shortened(cause, 500);
    if (++record.failures >= failuresBeforePause && !record.paused)
        pauseAutomation(draft, name,
                        QString("It failed %1 times in a row. %2").arg(record.failures).arg(shortened(cause, 500)));
}

Occasion occasionOf(const RunAutomation& command, const AutomationPlan& plan, Role role)
{
    const bool hasBody = !command.body.trimmed().isEmpty();
    Occasion occasion{.trigger = hasBody || (plan.hook && role == Role::Hook) ? RunTrigger::Hook : RunTrigger::Request,
                      .data = hasBody ? command.body : QString()};
    if (const Result<Json> body = parseJson(command.body.toUtf8()); body && body->is_object())
        occasion.items.push_back(*body);
    else if (body && body->is_array())
        occasion.items.assign(body->begin(), body->end());
    return occasion;
}

Result<> checkRoomFor(const Draft& draft, const AutomationPlan& plan, const AutomationRecord& record)
{
    const auto refusal = [&plan](ErrorCode code, const QString& why) {
        return Error{code, QString("The automation %1 %2").arg(plan.name, why)};
    };
    if (record.held)
        return refusal(ErrorCode::Conflict, "is held, because everything was paused. Resume it, or resume all.");
    // A person may try one that is paused.
    if (draft.role() == Role::Hook && record.paused)
        return refusal(ErrorCode::Conflict, "is paused.");
    if (!record.runs.empty() && !plan.hook)
        return refusal(ErrorCode::Conflict, QString("is still running, in %1.").arg(record.runs.front().text));
    if (record.runs.size() > maxWaitingRuns)
        return refusal(ErrorCode::LimitExceeded, QString("has the limit of %1 runs waiting.").arg(maxWaitingRuns));
    if (const Timestamp room = roomAt(plan, record); draft.now() < room) {
        return refusal(ErrorCode::LimitExceeded,
                       QString("has had its limit of %1 in an hour. Try again after %2.")
                           .arg(counted(plan.maxPerHour, "run"), toIsoText(room)));
    }
    return Done{};
}

/// Records the firing and makes its session, in the one change. After an error nothing has changed.
Result<SessionId> fire(Draft& draft, const AutomationPlan& plan, const Occasion& occasion)
{
    const Result<Session*> opened = openRun(draft, plan, occasion);
    if (!opened)
        return opened.error();
    const SessionId id = (*opened)->id;
    AutomationRecord& record = draft.records().editAutomation(plan.name);
    std::erase_if(record.firings, [&draft](Timestamp time) { return time + firingWindow <= draft.now(); });
    record.firings.push_back(draft.now());
    record.runs.push_back(id);

    const QString trigger = nameOf(occasion.trigger);
    Event& event = logAutomation(draft, plan.name, EventType::AutomationFired, Severity::Info, "by its " + trigger);
    if (occasion.trigger == RunTrigger::Request)
        event.summary = plan.name + ": on request";
    event.sessionId = id;
    event.details["trigger"] = trigger;
    return id;
}

} // namespace

Result<Subject> handle(Draft& draft, const RunAutomation& command)
{
    if (draft.role() == Role::Hook && draft.sender().automation != command.automation)
        return Error{ErrorCode::Forbidden, QString("This token only runs %1.").arg(draft.sender().automation)};
    if (command.body.toUtf8().size() > maxHookBody)
        return Error{ErrorCode::LimitExceeded, "The body is larger than the limit of 256 KiB."};
    const Result<const AutomationPlan*> plan = planNamed(draft, command.automation);
    if (!plan)
        return plan.error();
    if (const Result<> room = checkRoomFor(draft, **plan, draft.records().automation(command.automation)); !room)
        return room.error();
    const Result<SessionId> id = fire(draft, **plan, occasionOf(command, **plan, draft.role()));
    if (!id)
        return id.error();
    return Subject(*id);
}

Result<Subject> handle(Draft& draft, const PauseAutomation& command)
{
    const Result<const AutomationPlan*> plan = planNamed(draft, command.automation);
    if (!plan)
        return plan.error();
    AutomationRecord& record = draft.records().editAutomation(command.automation);
    if (std::exchange(record.paused, true))
        return Error{ErrorCode::Conflict, QString("The automation %1 is already paused.").arg(command.automation)};
    record.notice = QString("Paused by %1.").arg(draft.actor());
    logAutomation(draft, command.automation, EventType::AutomationPaused, Severity::Info, {});
    return Subject(encode(describeAutomation(**plan, record, draft.now())));
}

Result<Subject> handle(Draft& draft, const ResumeAutomation& command)
{
    const Result<const AutomationPlan*> plan = planNamed(draft, command.automation);
    if (!plan)
        return plan.error();
    AutomationRecord& record = draft.records().editAutomation(command.automation);
    if (isOnDuty(record))
        return Error{ErrorCode::Conflict, QString("The automation %1 is not paused.").arg(command.automation)};
    // Whoever paused it meant those times to be left out.
    if (record.paused)
        planNextRun(record, **plan, draft.now());
    record.paused = record.held = false;
    record.failures = record.failedReads = 0;
    record.notice.clear();
    logAutomation(draft, command.automation, EventType::AutomationResumed, Severity::Info, {});
    return Subject(encode(describeAutomation(**plan, record, draft.now())));
}

Result<Subject> handle(Draft& draft, const DismissReport& command)
{
    const Result<Session*> session = sessionToEdit(draft, command.id);
    if (!session)
        return session.error();
    if (!(*session)->firing)
        return Error{ErrorCode::Conflict, QString("Session %1 is no run of an automation.").arg(command.id.text)};
    (*session)->firing->unread = false;
    return Subject(command.id);
}

Result<Subject> handle(Draft& draft, const SaveAutomation& command)
{
    if (const Result<> named = checkAutomationName(command.automation); !named)
        return named.error();
    logAutomation(draft, command.automation, EventType::AutomationSaved, Severity::Info, {}).details["digest"] =
        digestOf(toBytes(command.definition));
    return Subject(Json::object());
}

Result<Subject> handle(Draft& draft, const DeleteAutomation& command)
{
    if (const Result<const AutomationPlan*> plan = planNamed(draft, command.automation); !plan)
        return plan.error();
    logAutomation(draft, command.automation, EventType::AutomationDeleted, Severity::Info, {});
    return Subject(Json::object());
}

Result<> handle(Draft& draft, const AutomationReviewed& input)
{
    const QString& name = input.id.text;
    const AutomationPlan* plan = planOf(draft.context().setup, name);
    AutomationRecord record = draft.records().automation(name);
    if (!plan) {
        record = {.runs = record.runs};
    } else {
        if (!isPlanned(record, *plan, draft.now()))
            planNextRun(record, *plan, draft.now());
        std::erase_if(record.firings, [&draft](Timestamp time) { return time > draft.now() + clockCorrection; });
    }
    if (record != draft.records().automation(name))
        draft.records().editAutomation(name) = record;

    if (const std::optional<Timestamp> due = plan ? deadlineOf(*plan, record) : std::nullopt;
        due && *due <= draft.now()) {
        planNextRun(draft.records().editAutomation(name), *plan, draft.now());
        fireUnattended(draft, *plan, {.trigger = RunTrigger::Schedule});
    }
    return Done{};
}

bool fireUnattended(Draft& draft, const AutomationPlan& plan, const Occasion& occasion)
{
    const Result<SessionId> id = fire(draft, plan, occasion);
    if (!id) {
        logAutomation(draft, plan.name, EventType::AutomationFinished, Severity::Danger, "it could not start");
        countFailure(draft, plan.name, id.error().message);
    }
    return id.ok();
}

void noteRunEnded(Draft& draft, const Session& session)
{
    const QString& name = session.firing->automation;
    const bool failed = session.status == SessionStatus::Failed;
    Event& event = logAutomation(draft, name, EventType::AutomationFinished, failed ? Severity::Danger : Severity::Info,
                                 nameOf(session.status));
    event.actor = automationActor(name);
    event.sessionId = session.id;

    AutomationRecord& record = draft.records().editAutomation(name);
    std::erase(record.runs, session.id);
    if (failed) {
        countFailure(draft, name, session.statusReason);
    } else if (session.status == SessionStatus::Completed && !record.paused) {
        record.failures = 0;
        record.notice.clear();
    }
    if (!record.runs.empty())
        settle(draft, SessionId(record.runs.front()));
}

void pauseAutomation(Draft& draft, const QString& name, const QString& notice)
{
    AutomationRecord& record = draft.records().editAutomation(name);
    record.paused = true;
    record.notice = notice;
    logAutomation(draft, name, EventType::AutomationPaused, Severity::Attention, "it keeps failing").actor =
        engineActor;
}

void controlAutomations(Draft& draft, Control control)
{
    const bool holds = control != Control::Resume;
    qint64 count = 0;
    for (const auto& [name, plan] : draft.context().setup.automations()) {
        if (draft.records().automation(name).held != holds) {
            draft.records().editAutomation(name).held = holds;
            ++count;
        }
    }
    if (count > 0) {
        draft.log(holds ? EventType::AutomationPaused : EventType::AutomationResumed, Severity::Info,
                  "all automations: " + QString::number(count));
    }
}

const AutomationPlan* planOf(const Setup& setup, const QString& name)
{
    const auto found = setup.automations().find(name);
    return found == setup.automations().end() ? nullptr : &found->second;
}

bool isOnDuty(const AutomationRecord& record)
{
    return !record.paused && !record.held;
}

Timestamp roomAt(const AutomationPlan& plan, const AutomationRecord& record)
{
    return std::ssize(record.firings) < plan.maxPerHour ? Timestamp()
                                                        : *(record.firings.end() - plan.maxPerHour) + firingWindow;
}

std::optional<Timestamp> deadlineOf(const AutomationPlan& plan, const AutomationRecord& record)
{
    if (!record.nextRunAt || !isOnDuty(record) || !record.runs.empty())
        return std::nullopt;
    return std::max(*record.nextRunAt, roomAt(plan, record));
}

Automation describeAutomation(const AutomationPlan& plan, const AutomationRecord& record, Timestamp now)
{
    Automation automation{.name = plan.name,
                          .definition = plan.definition,
                          .when = triggerInWords(plan),
                          .paused = record.paused,
                          .held = record.held,
                          .notice = record.paused || record.readProblem.isEmpty() ? record.notice : record.readProblem,
                          .failures = record.failures,
                          .runs = record.runs};
    if (plan.schedule && isOnDuty(record)) {
        const Timestamp next = isPlanned(record, plan, now) ? *record.nextRunAt : plan.schedule->nextAfter(now);
        automation.nextRunAt = std::max(next, roomAt(plan, record));
    }
    if (!record.firings.empty())
        automation.lastRunAt = record.firings.back();
    return automation;
}

} // namespace belay::rules
