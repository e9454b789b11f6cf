#include "views/data/edit_bar.h"

#include "models/items/wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/lists.h"

#include <QHeaderView>
#include <QRegularExpression>

namespace belay {

EditBar::EditBar(Connection& connection, ObjectsModel& model)
    : m_connection(connection),
      m_model(model),
      m_propose(addCommand(this, "proposeEdits", tr("Preview the changes"), Qt::CTRL | Qt::Key_S))
{
    QAction* discard = addCommand(this, "discardEdits", tr("Discard"));
    setUpTable(m_table, "newRows", tr("New rows"));
    m_table->setModel(m_newRows);
    m_table->setEditTriggers(QTableView::AllEditTriggers);
    m_table->setTabKeyNavigation(true);
    m_table->setShowGrid(true);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_table->horizontalHeader()->setDefaultSectionSize(128);
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    m_table->setToolTip(tr("A cell that is left empty gets its default"));
    setLayout(
        column({divider(), m_table, m_refusal,
                paneHeader({Grow{m_count}, new Button(discard, Button::Quiet), new Button(m_propose, Button::Filled)})},
               0));
    hide();

    connect(m_propose, &QAction::triggered, this, &EditBar::propose);
    connect(discard, &QAction::triggered, this, [this] {
        m_model.forgetEdits(m_model.query().source);
        showNewRows();
    });
    connect(&model, &ObjectsModel::edited, this, &EditBar::showCount);
    connect(&model, &ObjectsModel::modelReset, this, &EditBar::showNewRows);
    connect(m_newRows, &QStandardItemModel::itemChanged, this, [this](const QStandardItem* item) {
        RowEdits::Cells& cells = m_model.edits().added.at(item->data().toULongLong()).second;
        const QString field = m_model.columns().at(item->column());
        if (item->text().isEmpty())
            cells.erase(field);
        else
            cells[field] = item->text();
        showCount();
    });
}

void EditBar::addRow()
{
    m_model.edits().added.emplace_back(m_model.query().type, RowEdits::Cells());
    showNewRows();
    m_table->setFocus();
    m_table->setCurrentIndex(m_newRows->index(m_newRows->rowCount() - 1, 0));
}

void EditBar::showNewRows()
{
    constexpr int mostInView = 4;
    m_newRows->clear();
    for (int index = 0; index < m_model.columnCount(); ++index)
        m_newRows->setHorizontalHeaderItem(index, new QStandardItem(Wording::line(m_model.columns()[index])));
    const auto& added = m_model.edits().added;
    for (std::size_t index = 0; index < added.size(); ++index) {
        if (added[index].first != m_model.query().type)
            continue;
        QList<QStandardItem*> items;
        for (const QString& field : m_model.columns()) {
            const auto cell = added[index].second.find(field);
            items << new QStandardItem(cell == added[index].second.end() ? QString() : stringIn(cell->second));
            items.back()->setData(static_cast<qulonglong>(index));
        }
        m_newRows->appendRow(items);
    }
    m_table->setVisible(m_newRows->rowCount() > 0);
    m_table->setFixedHeight((std::min(m_newRows->rowCount(), mostInView) + 1) * tableRowHeight + space::l);
    showCount();
}

void EditBar::showCount()
{
    const RowEdits& edits = m_model.edits();
    const qsizetype count = edits.statements().size();
    m_count->setText(Wording::count(count, tr("%1 row changed here. Nothing is written until it is approved."),
                                    tr("%1 rows changed here. Nothing is written until they are approved.")));
    m_propose->setEnabled(count > 0);
    m_refusal->clear();
    setVisible(count > 0 || !edits.added.empty());
}

void EditBar::propose()
{
    // A cell that is still being typed in counts.
    setFocus();
    const QString source = m_model.query().source;
    const QStringList statements = m_model.edits().statements();
    m_propose->setEnabled(false);
    m_connection.send(ProposeAction{"edit_rows", {{"source", source}, {"sql", statements}}}, this,
                      [this, source, statements](const Result<Action>& action) {
                          m_propose->setEnabled(true);
                          // Whoever edits cells has seen no statements.
                          static const QRegularExpression numbering(R"(\AStatement \d+: )");
                          if (!action)
                              return m_refusal->displayError(QString(action.error().message).remove(numbering));
                          // Whatever was typed meanwhile is not on the card, and must not be lost.
                          if (source != m_model.query().source || m_model.edits().statements() == statements)
                              m_model.forgetEdits(source);
                          showNewRows();
                          emit proposed(action->id);
                      });
}

} // namespace belay
