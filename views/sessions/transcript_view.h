#pragma once

#include "views/sessions/transcript_delegate.h"

#include <QListView>

namespace belay {

/// A conversation. It follows the tail only while it is at the tail, and loads earlier messages at the top.
class TranscriptView : public QListView
{
    Q_OBJECT

public:
    TranscriptView(Connection& connection, TranscriptModel& model);

    void followTail();
    /// Loads earlier messages until it has that one, and selects it.
    void reveal(qint64 seq);

signals:
    void actionRequested(const belay::ActionId& id);
    void dashboardRequested(const belay::DashboardId& id);

private:
    struct Hit
    {
        const TranscriptEntry* entry = nullptr;
        int position = -1; ///< In its text.
        QUrl link;
        bool opens = false;
    };

    [[nodiscard]] Hit hitAt(const QModelIndex& index, QPoint point) const;
    void open(const TranscriptEntry& entry);
    void copy();
    void keepPlace();
    void seek();
    void loadEarlierIfAtTop();

    void dataChanged(const QModelIndex& first, const QModelIndex& last, const QList<int>& roles) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

    Connection& m_connection;
    TranscriptModel& m_model;
    TranscriptDelegate* m_delegate;
    QAction* m_copy;
    QAction* m_open;
    QPoint m_pressedAt;
    qint64 m_sought = 0;
    bool m_atTail = true;
    int m_tail = 0;                  ///< The scroll bar's latest maximum.
    std::optional<int> m_fromBottom; ///< Where to stay while earlier rows are added.
};

} // namespace belay
