#include "views/approvals/action_card.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "models/presentation/card_wording.h"
#include "views/approvals/card_body.h"
#include "views/approvals/decision_bar.h"
#include "views/approvals/rows_pane.h"
#include "views/common/button.h"
#include "views/common/dialog.h"
#include "views/common/layout.h"

#include <QShowEvent>

namespace belay {

ActionCard::ActionCard(WorkspaceModel& workspace, ActionsModel& inbox)
    : m_workspace(workspace),
      m_inbox(inbox),
      m_action(workspace.connection(), &Update::actions, [this] { showAction(); }),
      m_counterpart(addCommand(this, "openCounterpart", {})),

      m_moveOn(addCommand(this, "moveOn", {}, Qt::CTRL | Qt::Key_W)),
      m_previous(addCommand(this, "previousCard", tr("Previous card"), Qt::CTRL | Qt::Key_BracketLeft)),
      m_next(addCommand(this, "nextCard", tr("Next card"), Qt::CTRL | Qt::Key_BracketRight)),
      m_declare(addCommand(this, "saveAsAction", tr("Save as an action…"))),
      m_session(addCommand(this, "openCardSession", tr("Open the card's session"))),
      m_details(addCommand(this, "cardDetails", tr("Show the card's details"), Qt::CTRL | Qt::Key_I)),
      m_expand(addCommand(this, "expandCard", tr("Give the card the window"))),
      m_dismiss(addCommand(this, "dismissCard", tr("Put the card away"))),
      m_body(new CardBody(workspace.connection())),
      m_bar(new DecisionBar(workspace, m_body->rows(), m_moveOn))
{
    setObjectName("card");
    setAccessibleName(tr("Card"));
    arrange();
    connectCommands();

    connect(m_declare, &QAction::triggered, this, [this] { emit declarationRequested(*m_action.record()); });
    connect(m_bar, &DecisionBar::relatedRequested, this, &ActionCard::openRelated);
    connect(m_bar, &DecisionBar::focusReleased, this, [this] { m_body->setFocus(); });
    connect(&m_body->rows(), &RowsPane::dataRequested, this, &ActionCard::dataRequested);
    connect(&inbox, &ActionsModel::dataChanged, this, &ActionCard::showOverlap);
    connect(&inbox, &ActionsModel::rowsRemoved, this, &ActionCard::showControls);
    connect(&inbox, &ActionsModel::rowsInserted, this, [this] {
        if (actionId().isEmpty())
            openFirst();
        showControls();
    });
    showAction();
}

void ActionCard::arrange()
{
    fillWithSurface(this);
    setFocusProxy(m_body);
    QWidget* header = paneHeader(
        {m_position, Grow{m_expiry},
         row({new Button(m_declare, Button::Quiet), new Button(m_counterpart, Button::IconOnly, "link"),
              new Button(m_session, Button::IconOnly, "chat"), new Button(m_details, Button::IconOnly, "info"),
              new Button(m_previous, Button::IconOnly, "left"), new Button(m_next, Button::IconOnly, "right"),
              new Button(m_expand, Button::IconOnly, "expand"), new Button(m_dismiss, Button::IconOnly, "close")},
             0)});
    setLayout(column({header, divider(), Grow{m_body}, Grow{m_empty}, m_bar}, 0));
}

void ActionCard::connectCommands()
{
    const auto on = [this](QAction* command, auto run) { connect(command, &QAction::triggered, this, run); };
    on(m_expand, &ActionCard::roomRequested);
    on(m_dismiss, &ActionCard::dismissed);
    on(m_counterpart, [this] {
        const Action& action = *m_action.record();
        openRelated(ActionId(action.undoneBy.isEmpty() ? action.undoes : action.undoneBy));
    });
    on(m_details, &ActionCard::showDetails);
    on(m_session, [this] { emit sessionRequested(m_action.record()->sessionId); });
    on(m_moveOn, [this] { openRow(neighbour(1)); });
    on(m_next, [this] { openRow(neighbour(1)); });
    on(m_previous, [this] { openRow(neighbour(-1)); });
}

void ActionCard::open(const ActionId& id, std::optional<Action> known)
{
    if (id == actionId())
        return;
    m_bar->letGo();
    if (id != m_related)
        m_related = {};
    m_action.watch(id, std::move(known));
    emit opened(id);
}

void ActionCard::openAt(const ActionId& id, const RowName& row)
{
    open(id);
    m_body->showRows();
    m_body->rows().reveal(id, row);
}

void ActionCard::focusRows()
{
    m_body->showRows();
    setFocus();
}

void ActionCard::showEvent(QShowEvent* event)
{
    // Only beside a conversation does it come up by itself.
    if (m_place == Place::Conversation && !event->spontaneous())
        m_bar->hesitate();
}

void ActionCard::leaveIfDecided()
{
    if (const std::optional<Action>& action = m_action.record(); action && !needsPerson(*action))
        openFirst();
}

void ActionCard::stand(Place place, std::vector<SessionId> conversations)
{
    m_place = place;
    m_expand->setVisible(place != Place::Inbox);
    m_dismiss->setVisible(place == Place::Page);
    std::erase(conversations, SessionId());
    if (conversations == m_beside)
        return;
    m_beside = std::move(conversations);
    m_related = {};
    const std::optional<Action>& action = m_action.record();
    if (action ? !belongs(*action) : actionId().isEmpty() || !m_beside.empty())
        openFirst();
    showControls();
}

bool ActionCard::belongs(const Action& action) const
{
    return m_beside.empty() || action.id == m_related || std::ranges::count(m_beside, action.sessionId) > 0;
}

std::vector<int> ActionCard::ownRows() const
{
    std::vector<int> rows;
    for (int row = 0; row < m_inbox.rowCount(); ++row) {
        if (belongs(m_inbox.at(row)))
            rows.push_back(row);
    }
    return rows;
}

void ActionCard::openRelated(const ActionId& id, std::optional<Action> known)
{
    m_related = id;
    open(id, std::move(known));
}

void ActionCard::openFirst()
{
    const std::vector<int> rows = ownRows();
    openRow(rows.empty() ? -1 : rows.front());
}

int ActionCard::neighbour(int step) const
{
    std::vector<int> rows = ownRows();
    auto next = std::ranges::find(rows, m_inbox.rowOf(actionId()));
    if (next != rows.end()) {
        next = rows.erase(next);
    } else if (const std::optional<Action>& decided = m_action.record()) {
        // The cards that wait for this person are gone through before any other.
        next = std::ranges::find_if(rows, [&](int row) {
            return m_inbox.at(row).number > decided->number
                && isMine(m_inbox.at(row)) == isMine(m_inbox.at(rows.front()));
        });
    }
    if (rows.empty())
        return -1;
    const auto place = static_cast<std::size_t>(next - rows.begin());
    return rows.at((place + (step > 0 ? 0 : rows.size() - 1)) % rows.size());
}

void ActionCard::openRow(int row)
{
    if (row < 0)
        open({});
    else
        open(m_inbox.at(row).id, m_inbox.at(row));
}

void ActionCard::showOverlap()
{
    const Overlap* overlap = m_inbox.overlapOf(actionId());
    if (!overlap || !m_action.record() || !isOpen(m_action.record()->status))
        return m_bar->overlap().clear();
    const std::vector<int> rows = ownRows();
    QStringList others;
    for (const ActionId& other : overlap->with) {
        const int row = m_inbox.rowOf(other);
        const auto place = std::ranges::find(rows, row);
        if (row < 0)
            others << other.text;
        else if (place == rows.end())
            others << tr("a proposal from elsewhere (%1)").arg(cardTitle(m_inbox.at(row)));
        else
            others << tr("proposal %1 (%2)").arg(place - rows.begin() + 1).arg(cardTitle(m_inbox.at(row)));
    }
    m_bar->overlap().display(statusOf(Severity::Attention), CardWording::overlap(overlap->rows, others));
}

void ActionCard::showDetails()
{
    auto* dialog = new Dialog("detailsDialog", cardTitle(*m_action.record()), this);
    auto* record = new TextBox("actionRecord", {});
    record->display(revealInvisible(toText(encode(*m_action.record()), 2), LineBreaks::Keep));
    dialog->addField(tr("The whole record, with its id and digest"), record);
    dialog->resize(720, 600);
    dialog->open();
}

void ActionCard::showAction()
{
    const std::optional<Action>& action = m_action.record();
    if (action && !belongs(*action))
        emit strayed(SessionId(action->sessionId));
    m_body->setVisible(action.has_value());
    m_bar->setVisible(action.has_value());
    m_empty->setVisible(!action);
    if (action) {
        m_body->display(*action);
        m_bar->display(*action);
    }
    showControls();
}

void ActionCard::showEmpty()
{
    if (!m_action.error().isEmpty()) {
        m_empty->display({"failed", tr("This card could not be read"), m_action.error()});
    } else if (!actionId().isEmpty()) {
        m_empty->display({.text = tr("Loading…")});
    } else {
        m_empty->display(
            {"shield", tr("No proposal is waiting"),
             tr("When an agent proposes a change, the rows that it would touch appear here, before and after.")});
    }
}

void ActionCard::showControls()
{
    const std::optional<Action>& action = m_action.record();
    const bool proposed = action && action->status == ActionStatus::Proposed;
    const bool waits = action && needsPerson(*action);
    const auto offer = [](QAction* command, bool visible) {
        command->setVisible(visible);
        command->setEnabled(true);
    };

    offer(m_counterpart, action && !(action->undoes.isEmpty() && action->undoneBy.isEmpty()));
    m_counterpart->setText(action && action->undoneBy.isEmpty() ? tr("Open the action that this undoes")
                                                                : tr("Open its undo"));

    offer(m_moveOn, action && !waits);
    offer(m_session, action && !action->sessionId.isEmpty());
    offer(m_declare,
          action && action->action == "edit_rows" && action->status == ActionStatus::Executed && action->leftOut == 0
              && !action->erased && m_workspace.can(Permission::Administer));
    offer(m_details, action.has_value());
    const bool hasOthers = neighbour(1) >= 0;
    offer(m_previous, hasOthers);
    offer(m_next, hasOthers);
    const std::vector<int> rows = ownRows();
    m_moveOn->setText(hasOthers ? tr("Next: %1 waiting").arg(rows.size()) : tr("Close card"));

    const auto place = std::ranges::find(rows, m_inbox.rowOf(actionId()));
    m_position->setText(place == rows.end() ? tr("Proposal")
                                            : tr("Proposal %1 of %2").arg(place - rows.begin() + 1).arg(rows.size()));
    if (!action)
        showEmpty();
    m_expiry->setText(proposed ? tr("expires %1").arg(Wording::moment(action->expiresAt)) : QString());
    showOverlap();
}

} // namespace belay
