#pragma once

#include "models/items/actions_model.h"
#include "models/items/watched.h"
#include "models/items/workspace_model.h"

#include "views/common/empty_state.h"

namespace belay {

class CardBody;
class DecisionBar;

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
    /// Opens it at one of its rows.
    void openAt(const ActionId& id, const RowName& row);
    void focusRows();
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
    void declarationRequested(const belay::Action& edit);
    void dataRequested(const belay::BrowseObjects& place);

private:
    void arrange();
    void connectCommands();
    void showOverlap();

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
    void showEvent(QShowEvent* event) override;

    WorkspaceModel& m_workspace;
    ActionsModel& m_inbox;
    Watched<GetAction> m_action;
    Place m_place = Place::Page;
    std::vector<SessionId> m_beside;
    ActionId m_related;

    QAction* m_counterpart;

    QAction* m_moveOn;
    QAction* m_previous;
    QAction* m_next;
    QAction* m_declare;
    QAction* m_session;
    QAction* m_details;

    QAction* m_expand;
    QAction* m_dismiss;
    CardBody* m_body;
    DecisionBar* m_bar;
    EmptyState* m_empty = new EmptyState("noCard");
    Label* m_position = new Label({}, Type::Strong, Tone::Text, "cardPosition");
    Label* m_expiry = new Label({}, Type::Small, Tone::Muted, "cardExpiry");
};

} // namespace belay
