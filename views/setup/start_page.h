#pragma once

#include "models/items/workspace_model.h"

#include <QWidget>

class QAction;

namespace belay {

/// The first run: four ways to begin.
class StartPage : public QWidget
{
    Q_OBJECT

public:
    struct Ways
    {
        QAction* demo = nullptr;
        QAction* database = nullptr;
        QAction* model = nullptr;
        QAction* attach = nullptr;
    };

    /// It shows which model `local` has.
    StartPage(const Ways& ways, WorkspaceModel& local);
};

} // namespace belay
