#pragma once

#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPointer>

namespace belay {

/// Finds one of a window's commands by typing, and shows each one's key. It deletes itself when it closes.
class CommandPalette : public QDialog
{
    Q_OBJECT

public:
    /// With `searches`, its last row offers to search the transcripts for what was typed.
    CommandPalette(QWidget* window, bool searches);

signals:
    void searchRequested(const QString& text);

private:
    void filter(const QString& text);
    void run(const QListWidgetItem* item);
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

    bool m_searches;
    std::vector<QPointer<QAction>> m_commands;
    QLineEdit* m_search = new QLineEdit;
    QListWidget* m_list = new QListWidget;
};

} // namespace belay
