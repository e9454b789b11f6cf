#include "views/sessions/compare_page.h"

#include "views/common/layout.h"
#include "views/sessions/compare_column.h"
#include "views/sessions/composer.h"

namespace belay {

ComparePage::ComparePage(WorkspaceModel& workspace, Ticker& ticker)
    : m_workspace(workspace),
      m_columns{new CompareColumn(workspace, ticker, "first", tr("First model")),
                new CompareColumn(workspace, ticker, "second", tr("Second model"))},
      m_composer(new Composer)
{
    fillWithSurface(this);
    setFocusProxy(m_composer);
    m_composer->setPlaceholder(tr("Ask both models the same thing"));
    QWidget* sides = boxed(row({Grow{m_columns[0]}, verticalDivider(), Grow{m_columns[1]}}, 0));
    setLayout(column({paneHeader({Grow{new Label(tr("Compare two models"), Type::Strong)}}), divider(), Grow{sides},
                      divider(), row({Grow{m_composer}}, 0, {space::l, space::m, space::l, space::m})},
                     0));

    for (CompareColumn* side : m_columns) {
        connect(side, &CompareColumn::changed, this, &ComparePage::showControls);
        connect(side, &CompareColumn::changed, this, &ComparePage::changed);
        connect(side, &CompareColumn::sessionRequested, this, &ComparePage::sessionRequested);
        connect(side, &CompareColumn::actionRequested, this, &ComparePage::actionRequested);
        // The prompt stays in the box, for a run on other models.
        connect(m_composer, &Composer::submitted, side, &CompareColumn::start);
    }
    connect(&workspace, &WorkspaceModel::changed, this, &ComparePage::showControls);
    showControls();
}

std::vector<SessionId> ComparePage::sessionIds() const
{
    return {m_columns[0]->sessionId(), m_columns[1]->sessionId()};
}

void ComparePage::showControls()
{
    m_columns[0]->suggestModel(m_workspace.info().model);
    QString obstacle = m_workspace.obstacle();
    if (obstacle.isEmpty() && !std::ranges::all_of(m_columns, &CompareColumn::hasModel))
        obstacle = tr("Name both models first");
    else if (obstacle.isEmpty() && std::ranges::any_of(m_columns, &CompareColumn::isBusy))
        obstacle = tr("Wait for both answers, or open a session to stop it");
    m_composer->setHint(obstacle.isEmpty() ? tr("Starts two sessions with the default agent") : obstacle);
    m_composer->setCanSend(obstacle.isEmpty());
}

} // namespace belay
