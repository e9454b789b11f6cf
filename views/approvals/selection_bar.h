#pragma once

#include "models/items/actions_model.h"
#include "models/items/workspace_model.h"
#include "views/common/text.h"

#include <QListView>

namespace belay {

/// The ticks on the inbox's proposals, and the bar from which those are decided together. A click on a row's box or
/// the space bar ticks it. A proposal that arrives later is never ticked by itself.
class SelectionBar : public QWidget
{
    Q_OBJECT

public:
    SelectionBar(WorkspaceModel& workspace, ActionsModel& inbox, QListView& list);

    /// Empty for an action that cannot be ticked.
    [[nodiscard]] std::optional<bool> tickOf(const Action& action) const;

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void toggle(const QModelIndex& index);
    void selectAll();
    void review();
    void showSelection();

    WorkspaceModel& m_workspace;
    ActionsModel& m_inbox;
    QListView& m_list;
    std::set<ActionId> m_ticked;
    QAction* m_all;
    QAction* m_none;
    QAction* m_review;
    Label* m_count = new Label({}, Type::Body, Tone::Muted, "selectedCount");
};

} // namespace belay
