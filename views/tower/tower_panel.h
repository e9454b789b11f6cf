#pragma once

#include "models/client/tower_watch.h"
#include "models/items/workspace_model.h"
#include "views/common/text.h"
#include "views/common/ticker.h"
#include "views/tower/tower_tree.h"

namespace belay {

/// The tower with its header. It changes nothing, opens no prompt, and no part of it takes the focus.
class TowerPanel : public QWidget
{
    Q_OBJECT

public:
    TowerPanel(WorkspaceModel& workspace, Ticker& ticker);

    /// The most urgent state as a glyph and a word. Empty while all is idle or done.
    [[nodiscard]] QString urgency() const;

signals:
    void urgencyChanged();
    void sessionRequested(const belay::SessionId& id);
    void actionRequested(const belay::ActionId& id);
    void attachRequested(const QString& link);

private:
    void showTower();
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
