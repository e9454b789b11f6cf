#pragma once

#include "models/items/actions_model.h"
#include "models/items/watched.h"
#include "models/items/workspace_model.h"
#include "views/common/banner.h"
#include "views/common/empty_state.h"

namespace belay {

class Button;
class CardBody;

/// The pane where one action is read and decided. Only the operator changes which action that is: a proposal
/// opens by itself only into an empty pane, and never takes the focus.
class ActionCard : public QWidget
{
    Q_OBJECT

public:
    enum class Place { Inbox, Conversation, Page };

    ActionCard(WorkspaceModel& workspace, ActionsModel& inbox);

    /// An empty id closes the card.
    void open(const ActionId& id, std::optional<Action> known = {});
    [[nodiscard]] const ActionId& actionId() const { return m_action.id(); }
    /// Beside conversations it keeps to their cards, and puts away any other.
    void stand(Place place, std::vector<SessionId> conversations = {});
    [[nodiscard]] Place place() const { return m_place; }
    /// Moves on to the first card that waits, unless this one does.
    void leaveIfDecided();

signals:
    /// A card that was asked for is not of those conversations, so they must make way.
    void strayed(const belay::SessionId& itsSession);
    void opened(const belay::ActionId& id);
    void sessionRequested(const belay::SessionId& id);
    void roomRequested();
    void dismissed();

private:
    void arrange();
    void connectCommands();
    void approve(const ApproveAction& approval);
    void allowAlways();
    void ignoreAlways();
    void edit();
    void undo();
    void showOverlap();
    void showChoices();
    void showDetails();
    [[nodiscard]] bool belongs(const Action& action) const;
    /// The inbox's rows that belong here.
    [[nodiscard]] std::vector<int> ownRows() const;
    /// An undo or a replacement belongs wherever the card that leads to it does.
    void openRelated(const ActionId& id, std::optional<Action> known = {});
    void openFirst();
    void showEmpty();
    /// The own row `step` away from the open card, wrapping round; -1 if it holds no other.
    [[nodiscard]] int neighbour(int step) const;
    void openRow(int row);
    void showAction();
    void showControls();

    WorkspaceModel& m_workspace;
    ActionsModel& m_inbox;
    Watched<GetAction> m_action;
    Place m_place = Place::Page;
    std::vector<SessionId> m_beside;
    ActionId m_related;
    ActionId m_approving;
    ActionId m_undoing;

    QAction* m_approve;
    QAction* m_allowForSession;
    QAction* m_allowAlways;
    QAction* m_ignoreOnce;
    QAction* m_ignoreAlways;
    QAction* m_retry;
    QAction* m_reject;
    QAction* m_edit;
    QAction* m_resolve;
    QAction* m_undo;
    QAction* m_counterpart;
    QAction* m_replacement;
    QAction* m_moveOn;
    QAction* m_previous;
    QAction* m_next;
    QAction* m_session;
    QAction* m_details;

    CardBody* m_body;
    QWidget* m_footer = nullptr;
    QWidget* m_allowances = nullptr;
    QWidget* m_ignoring = nullptr;
    EmptyState* m_empty = new EmptyState("noCard");
    Label* m_position = new Label({}, Type::Strong, Tone::Text, "cardPosition");
    Label* m_expiry = new Label({}, Type::Small, Tone::Muted, "cardExpiry");
    Paragraph* m_obstacle = new Paragraph("cardObstacle", Type::Small, Tone::Muted);
    Paragraph* m_busyColumns = new Paragraph("cardBusyColumns", Type::Small, Tone::Muted);
    Banner* m_overlap = new Banner("cardOverlap");
    Banner* m_outcome = new Banner("cardOutcome");
    Banner* m_refusal = new Banner("cardRefusal");
};

} // namespace belay
