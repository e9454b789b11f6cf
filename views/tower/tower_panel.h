#pragma once

#include "models/client/tower_watch.h"
#include "models/items/sessions_model.h"
#include "models/items/workspace_model.h"
#include "views/common/text.h"
#include "views/common/ticker.h"
#include "views/tower/tower_tree.h"

namespace belay {

/// The tower with its header, and below its rows the sessions that have left it, so that each is listed once. It
/// changes nothing, opens no prompt, and no part of it takes the focus.
class TowerPanel : public QWidget
{
    Q_OBJECT

public:
    TowerPanel(WorkspaceModel& workspace, Ticker& ticker, QAction* newSession);

    /// Marks the session that is on screen, now or when its row arrives.
    void mark(const SessionId& id);
    /// Asks for the session `rows` below the marked one.
    void step(int rows);

    /// The most urgent state as a glyph and a word. Empty while all is idle or done.
    [[nodiscard]] QString urgency() const;

signals:
    void urgencyChanged();
    void sessionRequested(const belay::SessionId& id);
    void actionRequested(const belay::ActionId& id);
    void attachRequested(const QString& link);

private:
    void showTower();
    void showRows();
    void showHeader();
    void listAttachCommands(const Tower& tower);
    void open(const TowerRow& row);
    void attachTo(const QString& tower);
    void copyLink();
    /// Shows the text for a few seconds.
    void tell(const QString& text, Tone tone);

    WorkspaceModel& m_workspace;
    Ticker& m_ticker;
    TowerWatch m_watch;
    SessionsModel m_sessions;
    std::vector<SessionId> m_listed;
    Label* m_name = new Label({}, Type::Strong, Tone::Text, "towerName");
    StatusChip* m_state = new StatusChip("towerState");
    Paragraph* m_note = new Paragraph("towerNote", Type::Small, Tone::Muted, 4);
    TowerTree* m_tree = new TowerTree;
    QAction* m_copyLink;
    QStringList m_otherTowers;
    QList<QAction*> m_attachCommands;
    QTimer m_noteTime{this};
};

} // namespace belay
