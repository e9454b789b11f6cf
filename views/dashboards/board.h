#pragma once

#include "models/client/read_pacer.h"
#include "views/common/banner.h"
#include "views/common/layout.h"
#include "views/dashboards/filter_bar.h"
#include "views/dashboards/tile_grid.h"

namespace belay {

/// The page has them, so that each key has one command. They act on the board that is on screen.
struct BoardCommands
{
    QAction* back = nullptr;
    QAction* refresh = nullptr;
};

/// What a dashboard and analytics share: a header, tiles, and reading only while they are on screen.
class Board : public QWidget
{
    Q_OBJECT

signals:
    void left();

protected:
    explicit Board(const BoardCommands& commands);

    /// Reads everything now.
    virtual void refresh() = 0;

    /// Calls `read` when asked to and every 30 s, but never while hidden. It must call the pacer's `finish`.
    ReadPacer* makePacer(QObject* owner, const std::function<void(ReadPacer&)>& read);
    /// Adds a command to the header's menu.
    QAction* addOption(const QString& name, const QString& text, const QKeySequence& key = {});
    void addPictureExport();
    void addHeaderButton(QAction* command, const QString& icon);

    Label* m_title = new Label({}, Type::Strong, Tone::Text, "boardTitle");
    Banner* m_problem = new Banner("boardProblem", Banner::FullWidth);
    FilterBar* m_filters = new FilterBar;
    TileGrid* m_grid = new TileGrid;

private:
    void showEvent(QShowEvent* event) override;

    QBoxLayout* m_buttons = row({}, 0);
    QList<QAction*> m_options;
};

} // namespace belay
