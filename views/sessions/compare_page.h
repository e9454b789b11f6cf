#pragma once

#include "models/items/workspace_model.h"
#include "views/common/ticker.h"

#include <array>

namespace belay {

class CompareColumn;
class Composer;

/// Runs one prompt on two models, as two ordinary sessions, and shows them side by side.
class ComparePage : public QWidget
{
    Q_OBJECT

public:
    ComparePage(WorkspaceModel& workspace, Ticker& ticker);

    [[nodiscard]] std::vector<SessionId> sessionIds() const;

signals:
    void changed();
    void sessionRequested(const belay::SessionId& id);
    void actionRequested(const belay::ActionId& id);

private:
    void showControls();

    WorkspaceModel& m_workspace;
    std::array<CompareColumn*, 2> m_columns;
    Composer* m_composer;
};

} // namespace belay
