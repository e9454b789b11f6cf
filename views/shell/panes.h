#pragma once

#include <QSplitter>

#include <map>

namespace belay {

/// Shares the window out between the tower, the page, the card and the activity log, and remembers for each
/// arrangement where the dividers were dragged to.
class Panes : public QSplitter
{
    Q_OBJECT

public:
    enum class Arrangement {
        Inbox,    ///< The page is a list, and the card has the rest.
        Sessions, ///< The tower and the log belong to the page, and the card has the whole height beside them.
        Page,
    };

    Panes(QWidget* tower, QWidget* pages, QWidget* card, QWidget* activity);

    void arrange(Arrangement arrangement);
    void toggleTower();
    void showActivity(bool shown);
    /// For somebody who may not read the audit.
    void dropActivity();

private:
    /// The pane at `place` keeps its extent, and the other takes what is left.
    void keep(QSplitter* splitter, int place, const QString& setting, int extent);
    void share();

    QWidget* m_tower;
    QWidget* m_pages;
    QWidget* m_activity;
    QSplitter* m_work = new QSplitter(Qt::Horizontal);
    QSplitter* m_left = new QSplitter(Qt::Vertical);
    QSplitter* m_across = new QSplitter(Qt::Horizontal);
    std::map<QSplitter*, std::pair<int, QString>> m_kept;
    Arrangement m_arrangement = Arrangement::Page;
    bool m_towerAskedFor = false; ///< Outside Sessions, as is the next.
    bool m_activityAskedFor = false;
    bool m_hasActivity = true;
};

} // namespace belay
