#include "views/approvals/together_dialog.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/review_wording.h"
#include "views/approvals/action_delegate.h"
#include "views/approvals/card_body.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/lists.h"

#include <QStringListModel>

namespace belay {

TogetherDialog::TogetherDialog(Connection& connection, std::vector<Card> cards, QWidget* parent)
    : Dialog("togetherDialog", tr("Decide %1").arg(Wording::count(std::ssize(cards), tr("%1 card"), tr("%1 cards"))),
             parent),
      m_connection(connection),
      m_cards(std::move(cards)),
      m_card(new CardBody(connection)),
      m_reject(addCommand(this, "rejectAll", tr("Reject all"))),
      m_approve(addCommand(this, "approveAll", tr("Approve all")))
{
    qint64 rows = 0;
    for (const Card& card : m_cards)
        rows += traitsOf(card.action.kind).hasRows ? card.action.changeCount : 0;
    addText(
        (rows > 0 ? tr("They change %1 in all. ").arg(Wording::count(rows, tr("%1 row"), tr("%1 rows"))) : QString())
        + tr("Each is decided by itself, from the top, and has its own outcome."));
    setUpCards();
    m_reason->setObjectName("rejectReason");
    m_reason->setAccessibleName(tr("Reason, if you reject them"));
    m_reason->setPlaceholderText(tr("Reason, if you reject them (optional)"));
    m_reason->setTextMargins(space::xs, 0, space::xs, 0);
    QWidget* card = boxed(column({Grow{m_card}, m_note}));
    body()->addLayout(row({m_list, verticalDivider(), Grow{card}}, space::xs), 1);
    body()->addWidget(m_state);
    body()->addWidget(m_reason);
    if (std::ranges::any_of(m_cards, &Card::sharesRows)) {
        m_state->display(statusOf(Severity::Attention),
                         tr("Some touch the same rows as another card. The first to run may make the others stale."));
    }

    // Not as the dialog's confirmation, which Enter would press.
    addButton(new Button(m_reject, Button::Outlined));
    const bool needsCare = std::ranges::any_of(m_cards, &ReviewWording::needsCare, &Card::action);
    addButton(needsCare ? new Button(m_approve, Button::Grave, "attention")
                        : new Button(m_approve, Button::Filled, "check"));
    connect(m_reject, &QAction::triggered, this, [this] { decide(false); });
    connect(m_approve, &QAction::triggered, this, [this] { decide(true); });
    connect(&connection, &Connection::updated, this, &TogetherDialog::follow);
    m_list->setFocus();
    resize(1100, 720);
}

void TogetherDialog::setUpCards()
{
    QStringList titles;
    for (const Card& card : m_cards)
        titles << cardTitle(card.action);
    const auto rowAt = [this](int row) {
        const Card& card = m_cards.at(static_cast<std::size_t>(row));
        const bool flagged = card.sharesRows && card.action.status == ActionStatus::Proposed;
        const QString sharing = flagged ? tr("Shares rows") : QString();
        return ActionDelegate::Row{&card.action, card.refusal.isEmpty() ? sharing : tr("Refused")};
    };
    m_list->setFixedWidth(280);
    setUpList(m_list, "togetherCards", tr("The selected cards"));
    m_list->setItemDelegate(new ActionDelegate(rowAt, m_list));
    m_list->setModel(new QStringListModel(titles, m_list));
    connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this, &TogetherDialog::showCard);
    markRow(m_list, 0);
}

void TogetherDialog::decide(bool approves)
{
    m_list->setFocus();
    m_reject->setVisible(false);
    m_approve->setVisible(false);
    m_reason->hide();
    std::vector<ActionId> ids;
    ids.reserve(m_cards.size());
    for (const Card& card : m_cards)
        ids.push_back(card.action.id);
    const JointDecision decision{approves, m_reason->text().trimmed()};
    m_state->display(statusOf(Severity::Info), tr("Deciding…"));
    decideTogether(
        m_connection, ids, decision, this,
        [this, decision](std::size_t place, const Result<Action>& outcome) { take(decision, place, outcome); });
}

void TogetherDialog::take(const JointDecision& decision, std::size_t place, const Result<Action>& outcome)
{
    if (outcome)
        m_cards[place].action = *outcome;
    else
        m_cards[place].refusal = outcome.error().message;
    const bool asMeant = wentAsMeant(decision, outcome);
    if (!asMeant && m_asMeant == static_cast<qint64>(place))
        markRow(m_list, static_cast<int>(place));
    m_asMeant += asMeant ? 1 : 0;
    m_yetToRun += asMeant && isOpen(outcome->status) ? 1 : 0;

    QString tally = (decision.approves ? tr("%1 of %2 executed.") : tr("%1 of %2 rejected."))
                        .arg(withCommas(m_asMeant - m_yetToRun), withCommas(std::ssize(m_cards)));
    if (m_yetToRun > 0) {
        tally += ' '
            + Wording::count(m_yetToRun, tr("%1 has your approval, and has yet to run."),
                             tr("%1 have your approval, and have yet to run."));
    }
    if (place + 1 < m_cards.size())
        m_state->display(statusOf(Severity::Info), tr("Deciding… %1 Closing leaves the rest undecided.").arg(tally));
    else if (m_asMeant == std::ssize(m_cards))
        m_state->display(statusOf(Severity::Success), tally);
    else
        m_state->display(statusOf(Severity::Attention), tr("%1 Each of the others says why not.").arg(tally));
    m_list->viewport()->update();
    showCard();
}

void TogetherDialog::follow(const Update& update)
{
    for (const Action& action : update.actions) {
        const auto card = std::ranges::find(m_cards, action.id, [](const Card& it) { return it.action.id; });
        if (card == m_cards.end())
            continue;
        card->action = action;
        m_list->viewport()->update();
        showCard();
    }
}

void TogetherDialog::showCard()
{
    if (!m_list->currentIndex().isValid())
        return;
    const Card& card = m_cards.at(static_cast<std::size_t>(m_list->currentIndex().row()));
    m_card->display(card.action);
    QString note = shortened(card.refusal.isEmpty() ? card.action.note : card.refusal, 2'000);
    if (!card.action.replacedBy.isEmpty())
        note += ' ' + tr("A fresh proposal waits in the inbox.");
    m_note->display(statusOf(Severity::Attention), revealInvisible(note, LineBreaks::Keep));
}

} // namespace belay
