#include "views/approvals/action_card.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "models/presentation/card_wording.h"
#include "models/records/shell_command.h"
#include "views/approvals/card_body.h"
#include "views/approvals/decision_dialogs.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/requests.h"

namespace belay {
namespace {

constexpr auto deciding = Qt::CTRL | Qt::SHIFT;

} // namespace

ActionCard::ActionCard(WorkspaceModel& workspace, ActionsModel& inbox)
    : m_workspace(workspace),
      m_inbox(inbox),
      m_action(workspace.connection(), &Update::actions, [this] { showAction(); }),
      m_approve(addCommand(this, "approve", tr("Approve"), deciding | Qt::Key_Y)),
      m_allowForSession(addCommand(this, "allowForSession", tr("Allow this tool for this session"))),
      m_allowAlways(addCommand(this, "allowAlways", tr("Always…"))),
      m_ignoreOnce(addCommand(this, "ignoreOnce", tr("Approve, ignoring those"))),
      m_ignoreAlways(addCommand(this, "ignoreAlways", tr("Always ignore…"))),
      m_retry(addCommand(this, "retryAction", tr("Try again"), deciding | Qt::Key_T)),
      m_reject(addCommand(this, "reject", tr("Reject…"), deciding | Qt::Key_R)),
      m_edit(addCommand(this, "edit", tr("Edit…"), deciding | Qt::Key_E)),
      m_resolve(addCommand(this, "resolve", tr("Resolve…"))),
      m_undo(addCommand(this, "undoAction", tr("Undo…"), deciding | Qt::Key_U)),
      m_counterpart(addCommand(this, "openCounterpart", {})),
      m_replacement(addCommand(this, "openReplacement", tr("Open its replacement"))),
      m_moveOn(addCommand(this, "moveOn", {}, Qt::CTRL | Qt::Key_W)),
      m_previous(addCommand(this, "previousCard", tr("Previous card"), Qt::CTRL | Qt::Key_BracketLeft)),
      m_next(addCommand(this, "nextCard", tr("Next card"), Qt::CTRL | Qt::Key_BracketRight)),
      m_session(addCommand(this, "openCardSession", tr("Open the card's session"))),
      m_details(addCommand(this, "cardDetails", tr("Show the card's details"), Qt::CTRL | Qt::Key_I)),
      m_body(new CardBody(workspace.connection()))
{
    setObjectName("card");
    setAccessibleName(tr("Card"));
    // The palette would cover the rows that are being approved.
    unlistCommand(m_approve);
    unlistCommand(m_allowForSession);
    unlistCommand(m_ignoreOnce);
    arrange();
    connectCommands();

    connect(m_body, &CardBody::rowsChanged, this, &ActionCard::showControls);
    connect(&workspace, &WorkspaceModel::changed, this, &ActionCard::showControls);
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
         row({new Button(m_counterpart, Button::IconOnly, "link"), new Button(m_session, Button::IconOnly, "chat"),
              new Button(m_details, Button::IconOnly, "info"), new Button(m_previous, Button::IconOnly, "left"),
              new Button(m_next, Button::IconOnly, "right")},
             0)});
    QLayout* buttons = row({new Button(m_reject, Button::Outlined), new Button(m_edit, Button::Outlined),
                            new Button(m_moveOn, Button::Outlined), new Button(m_undo, Button::Outlined), Stretch{},
                            new Button(m_replacement, Button::Filled), new Button(m_resolve, Button::Filled),
                            new Button(m_retry, Button::Filled), new Button(m_approve, Button::Filled, "check")});
    m_allowances = boxed(
        row({new Button(m_allowForSession, Button::Outlined), new Button(m_allowAlways, Button::Outlined), Stretch{}}));
    m_ignoring = boxed(column(
        {m_busyColumns,
         row({new Button(m_ignoreOnce, Button::Outlined), new Button(m_ignoreAlways, Button::Outlined), Stretch{}})},
        space::s));
    m_footer = boxed(column({divider(),
                             column({m_overlap, m_outcome, m_refusal, m_obstacle, m_allowances, m_ignoring, buttons},
                                    space::s, {space::l, space::m, space::l, space::m})},
                            0));
    setLayout(column({header, divider(), Grow{m_body}, Grow{m_empty}, m_footer}, 0));
}

void ActionCard::connectCommands()
{
    const auto on = [this](QAction* command, auto run) { connect(command, &QAction::triggered, this, run); };
    on(m_approve, [this] { approve({actionId()}); });
    on(m_retry, [this] { approve({actionId()}); });
    on(m_allowForSession, [this] { approve({actionId(), Allowance::Session}); });
    on(m_allowAlways, &ActionCard::allowAlways);
    on(m_ignoreOnce, [this] { approve({.id = actionId(), .ignore = Ignoring::Card}); });
    on(m_ignoreAlways, &ActionCard::ignoreAlways);
    on(m_edit, &ActionCard::edit);
    on(m_undo, &ActionCard::undo);
    on(m_counterpart, [this] {
        const Action& action = *m_action.record();
        openRelated(ActionId(action.undoneBy.isEmpty() ? action.undoes : action.undoneBy));
    });
    on(m_details, &ActionCard::showDetails);
    on(m_reject, [this] { (new RejectDialog(m_workspace.connection(), *m_action.record(), this))->open(); });
    on(m_resolve, [this] { (new ResolveDialog(m_workspace.connection(), *m_action.record(), this))->open(); });
    on(m_replacement, [this] { openRelated(ActionId(m_action.record()->replacedBy)); });
    on(m_session, [this] { emit sessionRequested(m_action.record()->sessionId); });
    on(m_moveOn, [this] { openRow(neighbour(1)); });
    on(m_next, [this] { openRow(neighbour(1)); });
    on(m_previous, [this] { openRow(neighbour(-1)); });
}

void ActionCard::open(const ActionId& id, std::optional<Action> known)
{
    if (id == actionId())
        return;
    // A press that began on one card must not end on another.
    for (Button* button : m_footer->findChildren<Button*>()) {
        button->setDown(false);
        if (button->hasFocus())
            m_body->setFocus();
    }
    m_refusal->clear();
    if (id != m_related)
        m_related = {};
    m_action.watch(id, std::move(known));
    emit opened(id);
}

void ActionCard::leaveIfDecided()
{
    if (const std::optional<Action>& action = m_action.record(); action && !needsPerson(*action))
        openFirst();
}

void ActionCard::stand(Place place, std::vector<SessionId> conversations)
{
    m_place = place;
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
    std::erase(rows, m_inbox.rowOf(actionId()));
    if (rows.empty())
        return -1;
    const qint64 number = m_action.record() ? m_action.record()->number : 0;
    const auto earlier = std::ranges::count_if(rows, [&](int row) { return m_inbox.at(row).number < number; });
    return rows.at((earlier + (step > 0 ? 0 : rows.size() - 1)) % rows.size());
}

void ActionCard::openRow(int row)
{
    if (row < 0)
        open({});
    else
        open(m_inbox.at(row).id, m_inbox.at(row));
}

void ActionCard::approve(const ApproveAction& approval)
{
    // Otherwise Qt would hand the focus to whichever button comes next.
    if (m_footer->isAncestorOf(window()->focusWidget()))
        m_body->setFocus();
    m_approving = actionId();
    m_refusal->clear();
    showControls();
    m_workspace.connection().send(approval, this, [this, id = actionId()](const Result<Action>& reply) {
        if (m_approving == id)
            m_approving = {};
        if (!reply)
            m_refusal->displayError(
                id == actionId() ? reply.error().message
                                 : tr("The card before this one was not approved. %1").arg(reply.error().message));
        showControls();
    });
}

void ActionCard::allowAlways()
{
    const Action& action = *m_action.record();
    const QString tool = revealInvisible(action.action);
    const QString guest = traitsOf(action.kind).runsAtItsAgent ? action.agent : action.guestOwner;
    const QString who = guest.isEmpty() ? action.proposedBy.section('/', -1) : guest;
    auto* dialog = new Dialog("alwaysDialog", tr("Always allow “%1”").arg(tool), this);
    const QString text = runsCommand(action)
        ? tr("This approves the call, and makes a rule: %1 may run this same command with %2 in any session, "
             "without a card, until the rule is revoked.")
        : tr("This approves the call, and makes a rule: %1 may use %2 in any session and with any arguments, "
             "without a card, until the rule is revoked.");
    dialog->addText(text.arg(revealInvisible(who), tool));
    askBeforeSending(dialog, tr("Always allow"), m_workspace.connection(), ApproveAction{action.id, Allowance::Always});
}

void ActionCard::ignoreAlways()
{
    const Action& action = *m_action.record();
    auto* dialog = new Dialog("ignoreDialog", tr("Always ignore these columns"), this);
    dialog->addText(
        tr("This approves the card, and changes belay.json: from now on, others' changes to %1 make no card "
           "of %2 stale. Do this only for columns on which no decision depends.")
            .arg(revealInvisible(action.changedByOthers.join(", ")), revealInvisible(action.source)));
    askBeforeSending(dialog, tr("Always ignore"), m_workspace.connection(),
                     ApproveAction{.id = action.id, .ignore = Ignoring::Always});
}

void ActionCard::edit()
{
    auto* dialog = new EditDialog(m_workspace.connection(), *m_action.record(), this);
    connect(dialog, &EditDialog::replaced, this,
            [this](const Action& replacement) { openRelated(replacement.id, replacement); });
    dialog->open();
}

void ActionCard::undo()
{
    m_undoing = actionId();
    m_refusal->clear();
    showControls();
    m_workspace.connection().send(UndoAction{actionId()}, this, [this, id = actionId()](const Result<Action>& reply) {
        m_undoing = {};
        if (!reply)
            m_refusal->displayError(revealInvisible(reply.error().message));
        else if (id == actionId())
            openRelated(reply->id, *reply);
        showControls();
    });
}

void ActionCard::showOverlap()
{
    const Overlap* overlap = m_inbox.overlapOf(actionId());
    if (!overlap || !m_action.record() || !isOpen(m_action.record()->status))
        return m_overlap->clear();
    const std::vector<int> rows = ownRows();
    QStringList others;
    for (const ActionId& other : overlap->with) {
        const int row = m_inbox.rowOf(other);
        const auto place = std::ranges::find(rows, row);
        if (row < 0)
            others << other.text;
        else if (place == rows.end())
            others << tr("a proposal from elsewhere (%1)").arg(CardWording::title(m_inbox.at(row)));
        else
            others << tr("proposal %1 (%2)").arg(place - rows.begin() + 1).arg(CardWording::title(m_inbox.at(row)));
    }
    m_overlap->display(statusOf(Severity::Attention), CardWording::overlap(overlap->rows, others));
}

void ActionCard::showChoices()
{
    const std::optional<Action>& action = m_action.record();
    const bool isReady = m_workspace.canOperate() && m_approving != actionId();
    const auto offer = [&](QAction* command, CardChoice choice, bool enabled = true) {
        const bool may = action && clientMay(*action, choice);
        // What only an admin may do is not shown to others. A viewer still sees what an operator could do.
        const bool isForAdmins = choice == CardChoice::AllowAlways || choice == CardChoice::IgnoreAlways;
        command->setVisible(action && putsForward(*action, choice) && (may || !isForAdmins));
        command->setEnabled(may && isReady && enabled);
    };
    const bool hasAllRows = m_body->hasAllRows();
    offer(m_approve, CardChoice::Approve, hasAllRows);
    m_allowForSession->setText(action && runsCommand(*action) ? tr("Allow this command for this session")
                                                              : tr("Allow this tool for this session"));
    offer(m_allowForSession, CardChoice::AllowSession, hasAllRows);
    offer(m_allowAlways, CardChoice::AllowAlways, hasAllRows);
    offer(m_ignoreOnce, CardChoice::IgnoreCard, hasAllRows);
    offer(m_ignoreAlways, CardChoice::IgnoreAlways, hasAllRows);
    offer(m_retry, CardChoice::Retry);
    offer(m_reject, CardChoice::Reject);
    offer(m_edit, CardChoice::Edit);
    offer(m_resolve, CardChoice::Resolve);
    offer(m_undo, CardChoice::Undo, m_undoing.isEmpty());

    m_allowances->setVisible(m_allowForSession->isVisible() || m_allowAlways->isVisible());
    m_ignoring->setVisible(m_ignoreOnce->isVisible());
    if (action && m_ignoreOnce->isVisible()) {
        m_busyColumns->display(
            tr("Others changed %1, which this does not write. If they do so again, it goes stale too.")
                .arg(revealInvisible(action->changedByOthers.join(", "))));
    }
}

void ActionCard::showDetails()
{
    auto* dialog = new Dialog("detailsDialog", CardWording::title(*m_action.record()), this);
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
    m_footer->setVisible(action.has_value());
    m_empty->setVisible(!action);
    if (action) {
        m_body->display(*action);
        const QString note = action->note.isEmpty() ? QString() : '\n' + shortened(action->note, 2'000);
        const QString at = action->decidedAt() ? Wording::moment(*action->decidedAt()) : QString();
        const QString outcome = CardWording::outcome(*action, at);
        m_outcome->display(statusOf(*action), revealInvisible(outcome + note, LineBreaks::Keep).trimmed());
    }
    showControls();
}

void ActionCard::showEmpty()
{
    if (!m_action.error().isEmpty()) {
        m_empty->display({"failed", tr("This card could not be read"), m_action.error()});
    } else if (!actionId().isEmpty()) {
        m_empty->display({.text = tr("Loading…")});
    } else if (m_inbox.rowCount() > 0 && ownRows().empty()) {
        m_empty->display({"shield", tr("No proposal from this conversation is waiting"),
                          tr("Those from elsewhere are under Approvals.")});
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
    showChoices();
    offer(m_counterpart, action && !(action->undoes.isEmpty() && action->undoneBy.isEmpty()));
    m_counterpart->setText(action && action->undoneBy.isEmpty() ? tr("Open the action that this undoes")
                                                                : tr("Open its undo"));
    offer(m_replacement, action && !action->replacedBy.isEmpty());
    offer(m_moveOn, action && !waits);
    offer(m_session, action && !action->sessionId.isEmpty());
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
    m_obstacle->display(waits ? m_workspace.obstacle() : QString());
}

} // namespace belay
