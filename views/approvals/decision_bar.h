#pragma once

#include "models/items/workspace_model.h"
#include "views/common/banner.h"

#include <QTimer>

namespace belay {

class Button;
class KeptNotes;
class RowsPane;

/// The foot of a card: what became of it, whom it waits for, and what can be done with it.
class DecisionBar : public QWidget
{
    Q_OBJECT

public:
    /// `moveOn` gets a button beside the others.
    DecisionBar(WorkspaceModel& workspace, RowsPane& rows, QAction* moveOn);

    void display(const Action& action);
    /// For another card. A press that began on this one must not end on that.
    void letGo();
    /// Keeps approvals off for a moment, when the bar may have come up under a click that was meant for something else.
    void hesitate();
    [[nodiscard]] Banner& overlap() const { return *m_overlap; }

signals:
    /// An undo or a replacement.
    void relatedRequested(const belay::ActionId& id, const std::optional<belay::Action>& known);
    /// The focus must not pass to whichever button comes next.
    void focusReleased();

private:
    void arrange(QAction* moveOn);
    void connectCommands();
    void showChoices();
    void showNotes();
    [[nodiscard]] ApproveAction approval() const;
    template<class C>
    void send(const C& command, bool opensReply);
    void approveWithWords(bool breaksGlass);
    void allowAlways();
    void ignoreAlways();
    void erase();

    WorkspaceModel& m_workspace;
    RowsPane& m_rows;
    Action m_action;
    ActionId m_busy; ///< The card whose command is under way.
    QTimer m_hesitation;
    QAction* m_approve;
    QAction* m_approveWithNote;
    QAction* m_breakGlass;
    QAction* m_previewPart;
    QAction* m_allowForSession;
    QAction* m_allowAlways;
    QAction* m_ignoreOnce;
    QAction* m_ignoreAlways;
    QAction* m_retry;
    QAction* m_reject;
    QAction* m_edit;
    QAction* m_resolve;
    QAction* m_undo;
    QAction* m_erase;
    QAction* m_replacement;
    Button* m_approveButton;
    KeptNotes* m_keptNotes;
    QWidget* m_allowances = nullptr;
    QWidget* m_ignoring = nullptr;
    QWidget* m_team = nullptr;
    Label* m_undoable = new Label({}, Type::Small, Tone::Muted, "cardUndoable");
    Paragraph* m_obstacle = new Paragraph("cardObstacle", Type::Small, Tone::Muted);
    Paragraph* m_busyColumns = new Paragraph("cardBusyColumns", Type::Small, Tone::Muted);
    Banner* m_votes = new Banner("cardVotes", Banner::Bare);
    Banner* m_overlap = new Banner("cardOverlap");
    Banner* m_outcome = new Banner("cardOutcome");
    Banner* m_refusal = new Banner("cardRefusal");
};

} // namespace belay
