#include "views/approvals/card_body.h"

#include "models/base/text.h"
#include "models/client/replies.h"
#include "models/items/wording.h"
#include "models/presentation/call_card.h"
#include "models/presentation/card_wording.h"
#include "views/approvals/changes_table.h"
#include "views/approvals/diff_view.h"
#include "views/approvals/row_dialog.h"
#include "views/common/button.h"
#include "views/common/layout.h"

#include <QPainter>
#include <QScrollBar>

namespace belay {
namespace {

/// The rest is in the card's details.
QString cardText(const QString& text)
{
    constexpr qsizetype longest = 8'000;
    return revealInvisible(shortened(text, longest), LineBreaks::Keep);
}

QString parameterText(const Json& params)
{
    QStringList parts;
    for (const auto& [name, value] : params.items()) {
        const QString text = value.is_string() ? stringIn(value) : toText(value, 0);
        // Indented, so that a value's second line cannot pass for another parameter.
        parts << exactText(name) + '=' + QString(text).replace('\n', "\n    ");
    }
    constexpr qsizetype longestWord = 32;
    const bool allShort = std::ranges::all_of(parts, [](const QString& part) { return part.size() <= longestWord; });
    return cardText(parts.join(allShort ? "  " : "\n"));
}

/// Words that the engine has not checked, behind a bar.
class Quote : public QWidget
{
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter(this).fillRect(0, 0, 2, height(), colorOf(Tone::Outline));
    }
};

} // namespace

CardBody::CardBody(Connection& connection)
    : m_connection(connection),
      m_changes(new ChangesModel(connection, this)),
      m_table(new ChangesTable(*m_changes, "changes")),
      m_call(new DiffView("cardCall", tr("What the call would do"))),
      m_openRow(addCommand(this, "openRow", tr("Show the whole row"), Qt::CTRL | Qt::Key_O))
{
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWidgetResizable(true);
    setWidget(boxed(arrange()));
    fillWithSurface(widget());
    setFocusProxy(m_table);

    auto* reload = new QAction(tr("Try again"), this);
    reload->setObjectName("reloadChanges");
    m_loadFailure->addButton(reload);
    connect(reload, &QAction::triggered, m_changes, &ChangesModel::refresh);
    connect(m_changes, &ChangesModel::loadingChanged, this, &CardBody::showProgress);
    connect(m_table, &QTableView::activated, this, &CardBody::openRow);
    connect(m_openRow, &QAction::triggered, this,
            [this] { openRow(m_table->currentIndex().isValid() ? m_table->currentIndex() : m_changes->index(0, 0)); });
}

QLayout* CardBody::arrange()
{
    m_quote = new Quote;
    m_quote->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    m_quote->setLayout(column({m_reasonCaption, m_reason}, 2, {space::m, 0, 0, 0}));
    QBoxLayout* layout =
        column({column({row({Grow{m_title}, m_status}), m_description, m_parameters, m_origin}, space::xs),
                row({Grow{m_summary}, m_progress, new Button(m_openRow, Button::IconOnly, "expand")}), m_tally,
                m_loadFailure, Grow{m_table}, Grow{m_call}, m_remarks, m_checks, m_guarantee, m_undoable, m_quote},
               space::m, {space::l, space::l, space::l, space::m});
    layout->addStretch(0);
    return layout;
}

void CardBody::display(const Action& action)
{
    if (std::exchange(m_action, action).id != action.id) {
        verticalScrollBar()->setValue(0);
        readTally(action);
    }
    const bool isRows = traitsOf(action.kind).hasRows;
    const bool hadFocus = hasFocus();
    m_table->setVisible(isRows);
    m_openRow->setVisible(isRows);
    m_call->setVisible(!isRows);
    setFocusProxy(isRows ? static_cast<QWidget*>(m_table) : m_call);
    if (hadFocus)
        setFocus();
    m_title->setText(CardWording::title(action));
    m_status->setStatus(statusOf(action));
    m_description->display(cardText(action.description));
    m_parameters->display(isRows ? parameterText(action.params) : QString());
    m_origin->display(
        revealInvisible(tr("Source %1 · %2 · %3")
                            .arg(action.source.isEmpty() ? "Belay" : action.source,
                                 CardWording::people(action.requestedBy, action.proposedBy, action.editedBy),
                                 Wording::moment(action.createdAt))));
    // That of a call without changes only repeats what follows it.
    m_summary->display(action.changeCount > 0 || isRows ? CardWording::summary(action) : QString());
    m_changes->show(changesOf(action));
    showCall();
    showChecks(action);

    m_reasonCaption->setText(CardWording::reasonCaption(action));
    m_reason->display(cardText(action.reason));
    m_quote->setVisible(!action.reason.isEmpty());
}

void CardBody::showChecks(const Action& action)
{
    const CardNote undo = CardWording::undoOutlook(action);
    m_undoable->display(statusOf(undo.severity), undo.text);
    m_remarks->display(statusOf(Severity::Attention), CardWording::remarks(action).join('\n'));
    const CardNote promise = CardWording::guarantee(action);
    const bool isExact = promise.severity == Severity::Success;
    m_guarantee->display(isExact ? Status{"shield", {}, Tone::Accent} : statusOf(promise.severity), promise.text);
    if (!traitsOf(action.kind).hasRows)
        return m_checks->clear();

    QStringList checks;
    for (const CheckResult& check : action.checks)
        checks << (check.passed ? check.name : tr("%1 (failed)").arg(check.name));
    const auto passed = std::ranges::count(action.checks, true, &CheckResult::passed);
    const QString tally = tr("%1 of %2 checks passed when proposed: ").arg(passed).arg(checks.size());
    if (checks.isEmpty())
        m_checks->display(statusOf(Severity::Info), tr("This action has no checks."));
    else
        m_checks->display(statusOf(passed == checks.size() ? Severity::Success : Severity::Danger),
                          tally + revealInvisible(checks.join("; ")));
}

void CardBody::showCall()
{
    if (traitsOf(m_action.kind).hasRows || m_callShown == m_action.id)
        return;
    const auto& changes = m_changes->changes();
    m_callShown = hasAllRows() ? m_action.id : ActionId();
    m_call->display(hasAllRows() ? callLines(m_action, {changes.begin(), changes.end()}) : std::vector<DiffLine>());
}

/// The engine has it ready, so it is there long before the last row.
void CardBody::readTally(const Action& action)
{
    m_tally->display({});
    if (action.changeCount <= rowsAtAGlance)
        return;
    m_connection.query(TallyChanges{action.id}, this, [this, id = action.id](const Result<ChangeTally>& tables) {
        if (!tables || id != m_action.id)
            return;
        QStringList lines;
        for (const TableTally& table : tables->items)
            lines << revealInvisible(tallyText(table));
        m_tally->display(lines.join('\n'));
    });
}

bool CardBody::hasAllRows() const
{
    return m_changes->isLoaded() && std::ssize(m_changes->changes()) == m_action.changeCount;
}

void CardBody::showProgress()
{
    const QString loaded = Wording::number(std::ssize(m_changes->changes()));
    m_progress->setText(tr("Loading %1 of %2").arg(loaded, Wording::number(m_action.changeCount)));
    m_progress->setVisible(m_changes->isLoading() && !m_changes->changes().empty());
    m_loadFailure->displayError(
        m_changes->error() ? tr("The rows could not be read. %1").arg(m_changes->error()->message) : QString());
    showCall();
    emit rowsChanged();
}

void CardBody::openRow(const QModelIndex& index)
{
    if (index.isValid())
        (new RowDialog(m_connection, m_changes->at(index.row()), m_changes->changeSet(), this))->open();
}

} // namespace belay
