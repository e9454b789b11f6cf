#pragma once

#include "views/shell/finder.h"

#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPointer>

namespace belay {

/// Finds a window's commands, with their keys, and what is in its workspace. It deletes itself when it closes.
class CommandPalette : public QDialog
{
    Q_OBJECT

public:
    /// It takes the `finder`, which is null for a window without a workspace.
    CommandPalette(QWidget* window, Finder* finder);

private:
    void list();
    void run();
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

    Finder* m_finder;
    std::vector<QPointer<QAction>> m_commands;
    std::vector<Destination> m_listed;
    std::size_t m_matchingCommands = 0;
    bool m_runsWhenFound = false; ///< Enter came before the workspace's answers.
    QLineEdit* m_search = new QLineEdit;
    QListWidget* m_list = new QListWidget;
};

} // namespace belay
