#include "views/approvals/rows_pane.h"

#include "models/base/text.h"
#include "models/presentation/call_card.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/csv.h"
#include "views/approvals/changes_table.h"
#include "views/approvals/diff_view.h"
#include "views/approvals/row_dialog.h"
#include "views/common/button.h"
#include "views/common/filter_field.h"
#include "views/common/layout.h"
#include "views/common/saving.h"

#include <QApplication>

namespace belay {

RowsPane::RowsPane(Connection& connection)
    : m_connection(connection),
      m_changes(new ChangesModel(connection, this)),
      m_table(new ChangesTable(*m_changes, "changes")),
      m_call(new DiffView("cardCall", tr("What the call would do"))),
      m_filter(new FilterField("changesFilter", tr("Filter"))),
      m_openRow(addCommand(this, "openRow", tr("Show the whole row"), Qt::CTRL | Qt::Key_O)),
      m_export(addCommand(this, "exportChanges", tr("Export the card's rows that are shown…"))),
      m_showAll(addCommand(this, "showAllChanges", tr("Show all")))
{
    m_filter->setAccessibleName(tr("Filter the card's rows"));
    m_filter->setFixedWidth(200);
    m_showAll->setToolTip(tr("Show all of the card's rows"));
    m_filterBar = boxed(row({m_filter, m_progress, new Button(m_showAll, Button::Quiet), Stretch{}}, space::s,
                            {space::l, space::s, space::l, space::s}));
    QBoxLayout* call = column({Grow{m_call}}, 0, {space::l, space::m, space::l, space::m});
    call->addStretch(0);
    m_callBox = boxed(call);
    setLayout(column({m_filterBar, m_loadFailure, Grow{m_table}, Grow{m_callBox}}, 0));
    setFocusProxy(m_table);
    connectCommands();
}

void RowsPane::connectCommands()
{
    const auto on = [this](QAction* command, auto run) { connect(command, &QAction::triggered, this, run); };
    auto* reload = new QAction(tr("Try again"), this);
    reload->setObjectName("reloadChanges");
    m_loadFailure->addButton(reload);
    on(reload, [this] { m_changes->refresh(); });
    on(m_openRow,
       [this] { openRow(m_table->currentIndex().isValid() ? m_table->currentIndex() : m_changes->index(0, 0)); });
    on(m_export, [this] {
        saveAs(window(), cardTitle(m_action), "csv", csvOf(m_changes->shownChanges(), m_changes->changeSet()));
    });
    on(m_showAll, [this] { setFilter({}); });
    on(addCommand(m_filterBar, "filterChanges", tr("Filter the card's rows"), Qt::CTRL | Qt::Key_Slash),
       [this] { m_filter->setFocus(); });
    on(addCommand(m_table, "sortChanges", tr("Sort the card's rows by the current column"),
                  Qt::CTRL | Qt::SHIFT | Qt::Key_S),
       [this] { m_table->sortByCurrentColumn(); });

    connect(m_filter, &FilterField::settled, this, [this] {
        m_changes->setFilter({m_filter->value()});
        showProgress();
    });
    connect(m_changes, &ChangesModel::loadingChanged, this, &RowsPane::showProgress);
    connect(m_changes, &ChangesModel::ticksChanged, this, &RowsPane::rowsChanged);
    connect(m_table, &QTableView::activated, this, &RowsPane::openRow);
    connect(m_table, &ChangesTable::referenceChosen, this, &RowsPane::openReference);
}

void RowsPane::display(const Action& action)
{
    if (std::exchange(m_action, action).id != action.id) {
        m_table->scrollToTop();
        if (m_sought && m_sought->first != action.id)
            m_sought.reset();
    }
    const bool isRows = traitsOf(action.kind).hasRows;
    const bool hadFocus = hasFocus();
    m_table->setVisible(isRows);
    m_openRow->setVisible(isRows);
    m_export->setVisible(isRows);
    m_callBox->setVisible(!isRows);
    setFocusProxy(isRows ? static_cast<QWidget*>(m_table) : m_call);
    if (hadFocus)
        setFocus();
    m_changes->show(action);
    if (!m_changes->isLoaded() && !m_changes->filter().isSet())
        m_filter->clear();
    showProgress();
}

bool RowsPane::hasAllRows() const
{
    return m_changes->isLoaded() && std::ssize(m_changes->changes()) == m_action.changeCount;
}

void RowsPane::showUnusual(const QString& table, const QString& column)
{
    setFilter({.unusualIn = std::pair(table, column)});
}

void RowsPane::setFilter(const ChangesModel::Filter& filter)
{
    m_filter->setText(filter.text);
    m_changes->setFilter(filter);
    m_table->scrollToTop();
    showProgress();
}

void RowsPane::reveal(const ActionId& id, const RowName& name)
{
    m_sought = {id, name};
    seek();
}

void RowsPane::seek()
{
    if (!m_sought || m_sought->first != m_action.id || !m_changes->isLoaded())
        return;
    const RowName name = std::exchange(m_sought, std::nullopt)->second;
    if (m_changes->filter().isSet())
        setFilter({});
    m_table->setCurrentIndex(m_changes->index(m_changes->rowOf(name), 0));
    m_table->scrollTo(m_table->currentIndex(), QAbstractItemView::PositionAtCenter);
}

void RowsPane::showProgress()
{
    const QString all = withCommas(m_action.changeCount);
    const bool isFiltered = m_changes->filter().isSet();
    if (m_changes->isLoading())
        m_progress->setText(tr("Loading %1 of %2").arg(withCommas(std::ssize(m_changes->changes())), all));
    else if (isFiltered)
        m_progress->setText(tr("Showing %1 of %2 rows").arg(withCommas(m_changes->shownCount()), all));
    else
        m_progress->clear();
    m_showAll->setVisible(isFiltered);
    m_filterBar->setVisible(traitsOf(m_action.kind).hasRows && (isFiltered || m_action.changeCount > rowsAtAGlance));
    m_export->setEnabled(hasAllRows());
    m_loadFailure->displayError(
        m_changes->error() ? tr("The rows could not be read. %1").arg(m_changes->error()->message) : QString());
    showCall();
    seek();
    emit rowsChanged();
}

void RowsPane::showCall()
{
    if (traitsOf(m_action.kind).hasRows || m_callShown == m_action.id)
        return;
    m_callShown = hasAllRows() ? m_action.id : ActionId();
    m_call->display(hasAllRows() ? callLines(m_action, m_changes->changes()) : std::vector<DiffLine>());
}

void RowsPane::openRow(const QModelIndex& index)
{
    if (!index.isValid() || m_changes->at(index.row()).kind == ChangesModel::Line::Heading)
        return;
    const ChangesModel::Line& line = m_changes->at(index.row());
    const ChangeSet set = m_changes->changeSet();
    const auto open = [this, set, name = m_changes->columnOf(line, index.column())](const RowChange& change) {
        auto* dialog = new RowDialog(m_connection, change, set, name, this);
        connect(dialog, &RowDialog::referenceChosen, this, &RowsPane::openReference);
        dialog->open();
    };
    if (!m_changes->isNarrow())
        return open(m_changes->changeOf(line));
    m_connection.query(changeAt(m_action.id, set, line.place), this,
                       [this, open, id = m_action.id, known = m_changes->changeOf(line)](const auto& whole) {
                           if (id == m_action.id)
                               open(whole && !whole->items.empty() ? whole->items.front() : known);
                       });
}

void RowsPane::openReference(const RowName& name)
{
    // Above the row's dialog, if the click was there.
    QWidget* above = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : this;
    auto* dialog = new ReferenceDialog(m_connection, {m_action.source, name.table, name.key}, above);
    connect(dialog, &ReferenceDialog::dataRequested, this, [this, above](const BrowseObjects& place) {
        if (auto* wholeRow = qobject_cast<RowDialog*>(above))
            wholeRow->reject();
        emit dataRequested(place);
    });
    dialog->open();
}

} // namespace belay
