#include "views/automations/report_list.h"

#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/lists.h"
#include "views/common/text.h"
#include "views/common/two_line_delegate.h"

#include <QListView>

namespace belay {

QListView* makeRunList(const QString& name, const QString& accessibleName,
                       const std::function<void(const SessionId&)>& opened)
{
    auto* list = new QListView;
    setUpList(list, name, accessibleName);
    const auto runAt = [list](int row) -> const Session& {
        return static_cast<const RunsModel*>(list->model())->at(row);
    };
    list->setItemDelegate(new TwoLineDelegate(list, [runAt](int row) {
        // An agent wrote the second line, so it gets no colour that would vouch for it.
        Status status = statusOf(runAt(row));
        status.tone = status.tone == Tone::Success ? Tone::Muted : status.tone;
        return status;
    }));
    for (const auto signal : {&QListView::clicked, &QListView::activated})
        QObject::connect(list, signal, list,
                         [runAt, opened](const QModelIndex& index) { opened(runAt(index.row()).id); });
    return list;
}

ReportList::ReportList(WorkspaceModel& workspace)
    : m_workspace(workspace), m_list(makeRunList("reports", tr("Reports of automations"), [this](const SessionId& id) {
          emit sessionRequested(id);
      }))
{
    QAction* dismissAll = addCommand(this, "dismissReports", tr("Dismiss all"));
    dismissAll->setToolTip(tr("Dismiss all reports"));
    QAction* dismissOne = addCommand(m_list, "dismissReport", tr("Dismiss this report"), Qt::Key_Delete);
    dismissOne->setShortcutContext(Qt::WidgetShortcut);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(dismissAll, &QAction::triggered, this, [this] { dismiss(0, m_reports->rowCount() - 1); });
    connect(dismissOne, &QAction::triggered, this,
            [this] { dismiss(m_list->currentIndex().row(), m_list->currentIndex().row()); });
    setLayout(column({divider(),
                      paneHeader({Grow{new Label(tr("Reports"), Type::Strong)}, new Button(dismissAll, Button::Quiet)}),
                      m_list},
                     0));
    hide();

    const auto follow = [this, dismissAll, dismissOne] {
        for (QAction* command : {dismissAll, dismissOne})
            command->setEnabled(m_workspace.canOperate());
        if (!m_reports && m_workspace.isLoaded() && allows(m_workspace.info().you.role, ListAutomations::permission))
            start();
    };
    connect(&workspace, &WorkspaceModel::changed, this, follow);
    follow();
}

void ReportList::start()
{
    m_reports = new RunsModel(m_workspace.connection(), {}, this);
    m_list->setModel(m_reports);
    const auto fit = [this] {
        constexpr int mostInView = 4;
        m_list->setFixedHeight(std::min(m_reports->rowCount(), mostInView) * 2 * space::xl + space::s);
        setVisible(m_reports->rowCount() > 0);
    };
    connect(m_reports, &RunsModel::rowsInserted, this, fit);
    connect(m_reports, &RunsModel::rowsRemoved, this, fit);
}

void ReportList::dismiss(int first, int last)
{
    // One that is refused stays in the list.
    for (int row = std::max(first, 0); row <= last; ++row)
        m_workspace.connection().send(DismissReport{m_reports->at(row).id}, this,
                                      [](const Result<Session>& /*run*/) {});
}

} // namespace belay
