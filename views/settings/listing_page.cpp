#include "views/settings/listing_page.h"

#include "models/items/wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/lists.h"

#include <QHeaderView>

namespace belay {

ListingPage::ListingPage(const QString& title, const QString& name, const QStringList& headings)
    : m_header(paneHeader({Grow{new Label(title, Type::Strong)}}))
{
    fillWithSurface(this);
    setFocusProxy(m_table);
    setUpTable(m_table, name, title);
    m_rows->setHorizontalHeaderLabels(headings);
    m_table->setModel(m_rows);
    m_table->setItemDelegate(new PlainDelegate(m_table));
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_table->horizontalHeader()->setDefaultSectionSize(200);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->viewport()->setLayout(column({m_empty}));
    m_empty->hide();
    setLayout(
        column({m_header, divider(), m_problem, Grow{boxed(row({m_table}, 0, {space::s, space::s, space::s, 0}))}}, 0));
}

QAction* ListingPage::addButton(const QString& name, const QString& text, const QString& icon)
{
    QAction* command = addCommand(this, name, text);
    m_header->layout()->addWidget(new Button(command, icon.isEmpty() ? Button::Quiet : Button::Outlined, icon));
    return command;
}

void ListingPage::showRows(const std::vector<QStringList>& rows, const QString& whenEmpty)
{
    m_table->clearSelection();
    m_rows->removeRows(0, m_rows->rowCount());
    for (const QStringList& cells : rows) {
        QList<QStandardItem*> items;
        for (const QString& cell : cells)
            items << new QStandardItem(Wording::line(cell));
        m_rows->appendRow(items);
    }
    m_table->horizontalHeader()->setVisible(!rows.empty());
    m_empty->setVisible(rows.empty());
    m_empty->display({{}, tr("None yet"), whenEmpty});
}

int ListingPage::chosenRow() const
{
    const QModelIndexList chosen = m_table->selectionModel()->selectedRows();
    return chosen.isEmpty() ? -1 : chosen.front().row();
}

void ListingPage::showEvent(QShowEvent* /*event*/)
{
    reload();
}

} // namespace belay
