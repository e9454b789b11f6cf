#include "app/engine/rules/dashboards.h"

#include "app/engine/rules/verdicts.h"
#include "models/base/codec.h"
#include "models/base/digest.h"
#include "models/base/text.h"

namespace belay::rules {
namespace {

Result<Dashboard> keptDashboard(const Draft& draft, const DashboardId& id)
{
    const Dashboard* found = draft.find(id);
    return found && !found->deleted ? Result(*found) : noSuch(id);
}

QString inBrief(const Dashboard& dashboard)
{
    return QString("%1 (%2)").arg(dashboard.title, counted(std::ssize(dashboard.widgets), "widget"));
}

void keepDashboard(Draft& draft, const Dashboard& dashboard, EventType type)
{
    draft.records().dashboards[dashboard.id] = dashboard;
    draft.change().dashboards.push_back(dashboard);
    Event& event = draft.log(type, Severity::Info, inBrief(dashboard));
    event.actor = dashboard.updatedBy;
    event.sessionId = dashboard.sessionId;
    event.details = {{"dashboard", dashboard.id.text},
                     {"revision", dashboard.revision},
                     {"spec_digest", digestOf(specText(dashboard).toUtf8())}};
}

Result<Dashboard> saveDashboard(Draft& draft, const DashboardId& id, const DashboardSpec& spec, const QString& author,
                                const SessionId& session)
{
    Result<Dashboard> dashboard = id.isEmpty() ? Dashboard{.id = draft.newId<DashboardId>("dash_"),
                                                           .number = draft.context().nextNumber(),
                                                           .createdAt = draft.now()}
                                               : keptDashboard(draft, id);
    if (!dashboard)
        return dashboard;
    ++dashboard->revision;
    dashboard->title = spec.title;
    dashboard->widgets = spec.widgets;
    dashboard->filters = spec.filters;
    dashboard->updatedBy = author;
    dashboard->sessionId = session;
    dashboard->updatedAt = draft.now();
    keepDashboard(draft, *dashboard, id.isEmpty() ? EventType::DashboardPublished : EventType::DashboardRevised);
    return dashboard;
}

/// Publishing a widget must not show an agent what it could not have read with the widget's own tool.
bool mayRead(Draft& draft, const Agent& agent, const WidgetSpec& widget)
{
    const QString tool = widget.query.contains("sql") ? "run_sql" : "query_objects";
    const Rule* rule = ruleFor(draft, {callerOf(draft, agent), tool, widget.query});
    return grants(agent.tools, tool) && (!rule || rule->decision == Verdict::Allow);
}

} // namespace

Result<Subject> handle(Draft& draft, const SaveDashboard& command, const DashboardSpec& spec)
{
    const Result<Dashboard> old = keptDashboard(draft, command.id);
    if (old && command.revision && command.revision != old->revision) {
        return Error{ErrorCode::Conflict,
                     QString("%1 has changed this dashboard meanwhile: it is at revision %2, not %3.")
                         .arg(old->updatedBy, QString::number(old->revision), QString::number(*command.revision))};
    }
    const Result<Dashboard> saved = saveDashboard(draft, command.id, spec, draft.actor(), {});
    if (!saved)
        return saved.error();
    return Subject(encode(*saved));
}

Result<Subject> handle(Draft& draft, const DeleteDashboard& command)
{
    Result<Dashboard> dashboard = keptDashboard(draft, command.id);
    if (!dashboard)
        return dashboard.error();
    dashboard->deleted = true;
    dashboard->updatedBy = draft.actor();
    dashboard->sessionId = {};
    dashboard->updatedAt = draft.now();
    keepDashboard(draft, *dashboard, EventType::DashboardDeleted);
    return Subject(encode(*dashboard));
}

Result<ToolOutput> publishDashboard(Draft& draft, const Agent& agent, const CallPublished& call)
{
    const Result<Dashboard> saved =
        saveDashboard(draft, call.dashboard, call.spec, agent.path.join('/'), agent.sessionId);
    if (!saved)
        return saved.error();
    const QString verb = call.dashboard.isEmpty() ? "Published: " : "Revised: ";
    draft.write(agent, MessageRole::Notice, verb + inBrief(*saved)).dashboardId = saved->id;
    Json widgets = Json::array();
    for (const WidgetSpec& widget : saved->widgets) {
        Json glance = !mayRead(draft, agent, widget) ? Json{{"note", "You may not read its data without approval."}}
            : widgets.size() < call.glances.size()   ? call.glances[widgets.size()]
                                                     : Json{{"note", "Not run, since the others took too long."}};
        glance["title"] = widget.title;
        widgets.push_back(std::move(glance));
    }
    return ToolOutput{
        toText({{"id", saved->id.text}, {"title", saved->title}, {"revision", saved->revision}, {"widgets", widgets}}),
        counted(std::ssize(saved->widgets), "widget")};
}

} // namespace belay::rules
