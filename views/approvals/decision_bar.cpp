#include "views/approvals/decision_bar.h"

#include "models/base/text.h"
#include "models/items/actions_model.h"
#include "models/items/wording.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/review_wording.h"
#include "models/presentation/team_wording.h"
#include "models/records/shell_command.h"
#include "views/approvals/decision_dialogs.h"
#include "views/approvals/kept_notes.h"
#include "views/approvals/rows_pane.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/requests.h"

namespace belay {
namespace {

constexpr auto deciding = Qt::CTRL | Qt::SHIFT;

} // namespace

DecisionBar::DecisionBar(WorkspaceModel& workspace, RowsPane& rows, QAction* moveOn)
    : m_workspace(workspace),
      m_rows(rows),
      m_approve(addCommand(this, "approve", tr("Approve"), deciding | Qt::Key_Y)),
      m_approveWithNote(
          addCommand(this, "approveWithNote", tr("Approve with a note…"), Qt::CTRL | Qt::ALT | Qt::Key_Y)),
      m_breakGlass(addCommand(this, "breakGlass", tr("Break the glass…"))),
      m_previewPart(addCommand(this, "previewPart", tr("Preview these"), deciding | Qt::Key_P)),
      m_allowForSession(addCommand(this, "allowForSession", tr("Allow this tool for this session"))),
      m_allowAlways(addCommand(this, "allowAlways", tr("Always…"))),
      m_ignoreOnce(addCommand(this, "ignoreOnce", tr("Approve, ignoring those"))),
      m_ignoreAlways(addCommand(this, "ignoreAlways", tr("Always ignore…"))),
      m_retry(addCommand(this, "retryAction", tr("Try again"), deciding | Qt::Key_T)),
      m_reject(addCommand(this, "reject", tr("Reject…"), deciding | Qt::Key_R)),
      m_edit(addCommand(this, "edit", tr("Edit…"), deciding | Qt::Key_E)),
      m_resolve(addCommand(this, "resolve", tr("Resolve…"))),
      m_undo(addCommand(this, "undoAction", tr("Undo…"), deciding | Qt::Key_U)),
      m_erase(addCommand(this, "eraseAction", tr("Erase…"))),
      m_replacement(addCommand(this, "openReplacement", tr("Open its replacement"))),
      m_approveButton(new Button(m_approve, Button::Filled, "check")),
      m_keptNotes(new KeptNotes(workspace))
{
    // The palette would cover the rows that are being approved.
    for (QAction* command : {m_approve, m_allowForSession, m_ignoreOnce})
        unlistCommand(command);
    m_hesitation.setSingleShot(true);
    m_hesitation.setInterval(400);
    arrange(moveOn);
    connectCommands();
    connect(&m_hesitation, &QTimer::timeout, this, &DecisionBar::showChoices);
    connect(&rows, &RowsPane::rowsChanged, this, &DecisionBar::showChoices);
    connect(&workspace, &WorkspaceModel::changed, this, [this] { display(m_action); });
}

void DecisionBar::arrange(QAction* moveOn)
{
    const auto outlined = [](QAction* command) { return new Button(command, Button::Outlined); };
    const auto filled = [](QAction* command) { return new Button(command, Button::Filled); };
    QLayout* buttons =
        row({Grow{m_undoable}, new Button(m_erase, Button::Quiet), outlined(m_reject), outlined(m_edit),
             outlined(m_undo), outlined(moveOn), new Button(m_approveWithNote, Button::IconOnly, "note"),
             filled(m_replacement), filled(m_resolve), filled(m_retry), filled(m_previewPart), m_approveButton});
    m_undoable->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_allowances = boxed(row({outlined(m_allowForSession), outlined(m_allowAlways), Stretch{}}));
    m_ignoring = boxed(column({m_busyColumns, row({outlined(m_ignoreOnce), outlined(m_ignoreAlways), Stretch{}})}));
    m_team = boxed(row({Grow{m_votes}, new Button(m_breakGlass, Button::Link)}));
    setLayout(column(
        {divider(),
         column({m_overlap, m_outcome, m_keptNotes, m_refusal, m_team, m_obstacle, m_allowances, m_ignoring, buttons},
                space::s, {space::l, space::m, space::l, space::m})},
        0));
}

template<class C>
void DecisionBar::send(const C& command, bool opensReply)
{
    if (isAncestorOf(window()->focusWidget()))
        emit focusReleased();
    m_busy = command.id;
    m_refusal->clear();
    showChoices();
    m_workspace.connection().send(command, this, [this, opensReply, id = command.id](const Result<Action>& reply) {
        if (m_busy == id)
            m_busy = {};
        if (!reply) {
            const QString reason = revealInvisible(reply.error().message, LineBreaks::Keep);
            m_refusal->displayError(id == m_action.id ? reason : tr("The card before this one: %1").arg(reason));
        } else if (opensReply && id == m_action.id) {
            emit relatedRequested(reply->id, *reply);
        }
        showChoices();
    });
}

ApproveAction DecisionBar::approval() const
{
    ApproveAction command{m_action.id};
    command.digest = m_action.digest;
    return command;
}

void DecisionBar::connectCommands()
{
    const auto on = [this](QAction* command, auto run) { connect(command, &QAction::triggered, this, run); };
    on(m_approve, [this] { send(approval(), false); });
    on(m_retry, [this] { send(approval(), false); });
    on(m_allowForSession, [this] { send(ApproveAction{m_action.id, Allowance::Session}, false); });
    on(m_ignoreOnce, [this] { send(ApproveAction{.id = m_action.id, .ignore = Ignoring::Card}, false); });
    on(m_previewPart, [this] { send(EditAction{.id = m_action.id, .exclude = m_rows.changes().leftOut()}, true); });
    on(m_undo, [this] { send(UndoAction{m_action.id}, true); });
    on(m_approveWithNote, [this] { approveWithWords(false); });
    on(m_breakGlass, [this] { approveWithWords(true); });
    on(m_allowAlways, &DecisionBar::allowAlways);
    on(m_ignoreAlways, &DecisionBar::ignoreAlways);
    on(m_erase, &DecisionBar::erase);
    on(m_reject, [this] { (new RejectDialog(m_workspace.connection(), m_action, this))->open(); });
    on(m_resolve, [this] { (new ResolveDialog(m_workspace.connection(), m_action, this))->open(); });
    on(m_replacement, [this] { emit relatedRequested(ActionId(m_action.replacedBy), std::nullopt); });
    on(m_edit, [this] {
        auto* dialog = new EditDialog(m_workspace.connection(), m_action, this);
        connect(dialog, &EditDialog::replaced, this,
                [this](const Action& replacement) { emit relatedRequested(replacement.id, replacement); });
        dialog->open();
    });
}

void DecisionBar::approveWithWords(bool breaksGlass)
{
    const auto purpose = breaksGlass ? ApproveDialog::BreakingGlass : ApproveDialog::WithNote;
    (new ApproveDialog(m_workspace.connection(), m_action, purpose, this))->open();
}

void DecisionBar::allowAlways()
{
    const QString tool = revealInvisible(m_action.action);
    const QString guest = traitsOf(m_action.kind).runsAtItsAgent ? m_action.agent : m_action.guestOwner;
    const QString who = guest.isEmpty() ? m_action.proposedBy.section('/', -1) : guest;
    auto* dialog = new Dialog("alwaysDialog", tr("Always allow “%1”").arg(tool), this);
    const QString text = runsCommand(m_action)
        ? tr("This approves the call, and makes a rule: %1 may run this same command with %2 in any session, "
             "without a card, until the rule is revoked.")
        : tr("This approves the call, and makes a rule: %1 may use %2 in any session and with any arguments, "
             "without a card, until the rule is revoked.");
    dialog->addText(text.arg(revealInvisible(who), tool));
    askBeforeSending(dialog, tr("Always allow"), m_workspace.connection(),
                     ApproveAction{m_action.id, Allowance::Always});
}

void DecisionBar::ignoreAlways()
{
    auto* dialog = new Dialog("ignoreDialog", tr("Always ignore these columns"), this);
    dialog->addText(
        tr("This approves the card, and changes belay.json: from now on, others' changes to %1 make no card "
           "of %2 stale. Do this only for columns on which no decision depends.")
            .arg(revealInvisible(m_action.changedByOthers.join(", ")), revealInvisible(m_action.source)));
    askBeforeSending(dialog, tr("Always ignore"), m_workspace.connection(),
                     ApproveAction{.id = m_action.id, .ignore = Ignoring::Always});
}

void DecisionBar::erase()
{
    auto* dialog = new Dialog("eraseDialog", tr("Erase Belay's record of this change?"), this);
    dialog->addText(
        tr("Its rows, parameters, titles, notes and receipt are erased, for everyone and for good. So are those of the "
           "cards that replace or undo it, and the sessions that proposed them are deleted. It can no longer be "
           "undone.\n\nThe data itself is not changed. Who decided what, and when, stays in the audit."));
    // Enter may have just chosen this in the palette, and must not also confirm it.
    dialog->findChild<Button*>("cancel")->setFocus();
    const auto report = [this](const Erasure& erasure) {
        if (!erasure.paramsInAudit.empty())
            m_refusal->display(statusOf(Severity::Attention), tr("The audit's chain still holds its parameters."));
    };
    connect(dialog->addConfirmation(tr("Erase"), Button::Grave), &QAction::triggered, dialog,
            [this, dialog, report, id = m_action.id] {
                sendFrom(dialog, m_workspace.connection(), EraseAction{id}, report);
            });
    dialog->open();
}

void DecisionBar::letGo()
{
    for (Button* button : findChildren<Button*>()) {
        button->setDown(false);
        if (button->hasFocus())
            emit focusReleased();
    }
    m_refusal->clear();
}

void DecisionBar::hesitate()
{
    m_hesitation.start();
    showChoices();
}

void DecisionBar::display(const Action& action)
{
    m_action = action;
    m_keptNotes->follow(m_action);
    m_rows.changes().setDivisible(clientMay(m_action, CardChoice::Exclude));
    showNotes();
    showChoices();
}

void DecisionBar::showNotes()
{
    const QString note = m_action.note.isEmpty() ? QString() : '\n' + shortened(m_action.note, 2'000);
    const QString at = m_action.decidedAt() ? Wording::moment(*m_action.decidedAt()) : QString();
    m_outcome->display(statusOf(m_action),
                       revealInvisible(CardWording::outcome(m_action, at) + note, LineBreaks::Keep).trimmed());
    const CardNote undo = CardWording::undoOutlook(m_action);
    m_undoable->setText(undo.text);
    m_undoable->setTone(statusOf(undo.severity).tone);

    QStringList votes;
    Severity gravest = Severity::Info;
    for (const CardNote& line : TeamWording::lines(m_action)) {
        votes << line.text;
        gravest = std::max(gravest, line.severity);
    }
    m_votes->display({"person", {}, statusOf(gravest).tone}, votes.join('\n'));
    m_team->setVisible(!votes.isEmpty());

    QString obstacle = needsPerson(m_action) ? m_workspace.obstacle() : QString();
    if (obstacle.isEmpty() && m_action.status == ActionStatus::Proposed && !clientMay(m_action, CardChoice::Approve)) {
        if (const Result<> may = checkMayApprove(m_action, m_workspace.info().you); !may)
            obstacle = revealInvisible(may.error().message);
    }
    m_obstacle->display(obstacle);
    m_busyColumns->display(tr("Others changed %1, which this does not write. If they do so again, it goes stale too.")
                               .arg(revealInvisible(m_action.changedByOthers.join(", "))));
}

void DecisionBar::showChoices()
{
    const bool isReady = m_workspace.canOperate() && m_busy != m_action.id;
    const auto offer = [&](QAction* command, CardChoice choice, bool applies = true, bool enabled = true) {
        const bool may = clientMay(m_action, choice);
        // What only an admin may do is not shown to others, nor any decision to a member. A viewer still sees what an
        // operator could do.
        const bool isForAdmins = choice == CardChoice::AllowAlways || choice == CardChoice::IgnoreAlways
            || choice == CardChoice::BreakGlass || choice == CardChoice::Erase;
        command->setVisible(applies && putsForward(m_action, choice)
                            && (may || !(isForAdmins || m_workspace.isMember())));
        command->setEnabled(may && isReady && enabled);
    };
    // Once a row is unticked, no way of approving them all is left.
    const ChangesModel& changes = m_rows.changes();
    const bool isWhole = !changes.isDivisible() || changes.leftOut().empty();
    const bool wasSeen = m_rows.hasAllRows() && !m_hesitation.isActive();
    offer(m_approve, CardChoice::Approve, isWhole, wasSeen);
    offer(m_approveWithNote, CardChoice::Approve, isWhole, wasSeen);
    offer(m_breakGlass, CardChoice::BreakGlass, isWhole, wasSeen);
    offer(m_allowForSession, CardChoice::AllowSession, isWhole, wasSeen);
    offer(m_allowAlways, CardChoice::AllowAlways, isWhole, wasSeen);
    offer(m_ignoreOnce, CardChoice::IgnoreCard, isWhole, wasSeen);
    offer(m_ignoreAlways, CardChoice::IgnoreAlways, isWhole, wasSeen);
    offer(m_previewPart, CardChoice::Exclude, !isWhole, wasSeen && changes.tickedCount() > 0);
    offer(m_retry, CardChoice::Retry);
    offer(m_reject, CardChoice::Reject);
    offer(m_edit, CardChoice::Edit);
    offer(m_resolve, CardChoice::Resolve);
    offer(m_undo, CardChoice::Undo);
    offer(m_erase, CardChoice::Erase);
    m_replacement->setVisible(!m_action.replacedBy.isEmpty());
    m_allowances->setVisible(m_allowForSession->isVisible() || m_allowAlways->isVisible());
    m_ignoring->setVisible(m_ignoreOnce->isVisible());

    const bool needsCare = ReviewWording::needsCare(m_action);
    m_approve->setText(ReviewWording::approval(m_action));
    m_approveButton->setLook(needsCare ? Button::Grave : Button::Filled, needsCare ? "attention" : "check");
    m_previewPart->setText(Wording::count(changes.tickedCount(), tr("Preview this %1"), tr("Preview these %1")));
    m_allowForSession->setText(runsCommand(m_action) ? tr("Allow this command for this session")
                                                     : tr("Allow this tool for this session"));
}

} // namespace belay
