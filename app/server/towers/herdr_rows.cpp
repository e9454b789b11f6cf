#include "app/server/towers/herdr_rows.h"

#include "models/base/enum_names.h"
#include "models/base/text.h"
#include "models/presentation/tower_rows.h"

#include <map>
#include <set>

namespace belay {
namespace {

using RowsByParent = std::map<QString, std::vector<TowerRow>>;

QString textAt(const Json& object, const char* key)
{
    return stringIn(member(object, key));
}

QString labelAt(const Json& object, const char* key)
{
    return shortened(textAt(object, key), 200).simplified();
}

WorkState herdrState(const Json& item)
{
    const QString status = textAt(item, "agent_status");
    if (status == "working")
        return WorkState::Running;
    if (status == "blocked")
        return WorkState::Waiting;
    return status == "done" ? WorkState::Done : WorkState::Idle;
}

/// The first item with each id.
std::vector<const Json*> itemsOf(const Json& snapshot, const char* list, const char* idKey)
{
    std::vector<const Json*> items;
    std::set<QString> seen{QString()};
    for (const Json& item : member(snapshot, list)) {
        if (seen.insert(textAt(item, idKey)).second)
            items.push_back(&item);
    }
    return items;
}

TowerRow herdrRow(const Json& item, RowRole role, const char* idKey)
{
    const QString label = labelAt(item, "label");
    return {.id = QString("herdr/%1/%2").arg(QString(idKey).section('_', 0, 0), textAt(item, idKey)),
            .role = role,
            .name = label.isEmpty() ? labelAt(item, idKey) : label,
            .state = herdrState(item)};
}

RowsByParent agentsByTab(const Json& snapshot)
{
    RowsByParent agents;
    for (const Json* pane : itemsOf(snapshot, "panes", "pane_id")) {
        const QString agent = labelAt(*pane, "agent");
        const QString role = labelAt(member(*pane, "tokens"), "sb_role");
        if (agent.isEmpty() && role.isEmpty() && herdrState(*pane) == WorkState::Idle)
            continue;
        TowerRow row = herdrRow(*pane, RowRole::Agent, "pane_id");
        if (labelAt(*pane, "label").isEmpty() && !agent.isEmpty())
            row.name = agent;
        row.detail = role;
        if (enumNamed<MemberRole>(role))
            row.role = enumNamed<RowRole>(role).value_or(row.role);
        agents[textAt(*pane, "tab_id")].push_back(std::move(row));
    }
    return agents;
}

RowsByParent tabsByWorkspace(const Json& snapshot)
{
    RowsByParent agents = agentsByTab(snapshot);
    RowsByParent tabs;
    for (const Json* tab : itemsOf(snapshot, "tabs", "tab_id")) {
        TowerRow row = herdrRow(*tab, RowRole::Tab, "tab_id");
        row.children = std::move(agents[textAt(*tab, "tab_id")]);
        if (!row.children.empty())
            row.state = mostUrgent(row.children);
        tabs[textAt(*tab, "workspace_id")].push_back(std::move(row));
    }
    return tabs;
}

bool isLinkedWorktree(const Json& workspace)
{
    return member(member(workspace, "worktree"), "is_linked_worktree") == true;
}

QString repositoryOf(const Json& workspace)
{
    return textAt(member(workspace, "worktree"), "repo_key");
}

void adoptWorkspace(TowerRow& parent, TowerRow child)
{
    const bool isAtRest = parent.state == WorkState::Idle || parent.state == WorkState::Done;
    if (isAtRest && (child.state == WorkState::Running || child.state == WorkState::Waiting))
        parent.state = WorkState::Directing;
    parent.children.push_back(std::move(child));
}

} // namespace

std::vector<TowerRow> herdrRows(const Json& snapshot)
{
    RowsByParent tabs = tabsByWorkspace(snapshot);
    std::vector<const Json*> workspaces = itemsOf(snapshot, "workspaces", "workspace_id");
    std::ranges::stable_sort(workspaces, {}, [](const Json* workspace) { return isLinkedWorktree(*workspace); });

    std::vector<TowerRow> rows;
    std::map<QString, std::size_t> checkouts;
    for (const Json* workspace : workspaces) {
        const bool isChild = isLinkedWorktree(*workspace);
        TowerRow row = herdrRow(*workspace, isChild ? RowRole::ChildWorkspace : RowRole::Workspace, "workspace_id");
        row.children = std::move(tabs[textAt(*workspace, "workspace_id")]);
        const QString repository = repositoryOf(*workspace);
        if (!isChild && !repository.isEmpty())
            checkouts.emplace(repository, rows.size());
        if (isChild && checkouts.contains(repository))
            adoptWorkspace(rows[checkouts[repository]], std::move(row));
        else
            rows.push_back(std::move(row));
    }
    return rows;
}

QStringList herdrPanes(const Json& snapshot)
{
    QStringList panes;
    for (const Json* pane : itemsOf(snapshot, "panes", "pane_id"))
        panes << textAt(*pane, "pane_id");
    panes.sort();
    return panes;
}

} // namespace belay
