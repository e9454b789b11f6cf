#pragma once

#include "tests/support/windows/window_driver.h"

class QChartView;

namespace belay::test {

/// The real window, with what a test of dashboards needs besides.
class BoardDriver : public WindowDriver
{
public:
    using WindowDriver::WindowDriver;

    /// From the list.
    void openNewest();
    /// Waits until a tile with that title is on screen.
    QWidget& tile(const QString& title);
    /// What is on screen of the tile's part with that name; empty if nothing is.
    QString textIn(const QString& title, const QString& name);
    QChartView& chartIn(const QString& title);
    /// The values that Qt Charts holds: a list for each set of bars.
    Json barsIn(const QString& title);
    /// Waits until the entry with that name is enabled, opens the menu of a button below `owner`, and clicks it.
    void pick(QWidget& owner, const QString& button, const QString& entry);
    /// Answers the open file dialog.
    void saveTo(const QString& path);
};

} // namespace belay::test
