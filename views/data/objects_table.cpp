#include "views/data/objects_table.h"

#include "models/base/cell.h"
#include "models/base/text.h"
#include "models/items/wording.h"
#include "views/common/dialog.h"
#include "views/common/lists.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>

#include <numeric>

namespace belay {
namespace {

class ObjectDelegate : public PlainDelegate
{
public:
    ObjectDelegate(const ObjectsModel& model, ObjectsTable& table)
        : PlainDelegate(&table), m_model(model), m_table(table)
    { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Json& cell = m_model.cell(index);
        const RowEdits::Edited* edits = m_model.editsOf(index.row());
        const bool isDeleted = edits && edits->isDeleted;
        const bool isEdited = edits && edits->cells.contains(m_model.columns()[index.column()]);
        const Tone tone = isDeleted || (cell.is_null() && !isEdited) ? Tone::Muted
            : m_table.isLink(index)                                  ? Tone::Accent
                                                                     : Tone::Text;
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, colorOf(Tone::Selection));
        else if (index.row() % 2 == 1)
            painter->fillRect(option.rect, option.palette.alternateBase());
        if (isDeleted || isEdited) {
            painter->fillRect(option.rect, washOf(isDeleted ? Tone::Danger : Tone::Attention));
            painter->fillRect(isDeleted ? QRect(option.rect.x(), option.rect.center().y(), option.rect.width(), 1)
                                        : QRect(option.rect.topLeft(), QSize(2, option.rect.height())),
                              colorOf(isDeleted ? Tone::Danger : Tone::Attention));
        }
        if (option.state.testFlag(QStyle::State_HasFocus))
            paintBox(*painter, option.rect, {}, colorOf(Tone::Accent));
        const auto alignment =
            m_model.headerData(index.column(), Qt::Horizontal, Qt::TextAlignmentRole).value<Qt::Alignment>();
        paintLine(*painter, option.rect.adjusted(space::s, 0, -space::s, 0), index.data().toString(), Type::Body, tone,
                  alignment & Qt::AlignHorizontal_Mask);
        painter->restore();
    }

    /// A refresh of the rows calls this again, and must not put back what has been typed over.
    void setEditorData(QWidget* editor, const QModelIndex& index) const override
    {
        const RowEdits::Edited* edits = m_model.editsOf(index.row());
        const QString& field = m_model.columns()[index.column()];
        const Json& cell = edits && edits->cells.contains(field) ? edits->cells.at(field) : m_model.cell(index);
        if (auto* line = qobject_cast<QLineEdit*>(editor); line && !line->isModified())
            line->setText(cell.is_null() ? QString() : cellText(cell));
        if (!editor->property("row").isValid())
            editor->setProperty("row", toText(m_model.keyForEditing(index.row())));
    }

    /// A refresh may have put another row in this place.
    void setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const override
    {
        if (editor->property("row") == toText(m_model.keyForEditing(index.row())))
            PlainDelegate::setModelData(editor, model, index);
    }

private:
    const ObjectsModel& m_model;
    const ObjectsTable& m_table;
};

} // namespace

ObjectsTable::ObjectsTable(ObjectsModel& model) : m_model(model)
{
    setUpTable(this, "objects", tr("Rows"));
    setItemDelegate(new ObjectDelegate(model, *this));
    setModel(&model);
    setEditTriggers(DoubleClicked | EditKeyPressed | AnyKeyPressed);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    setHorizontalScrollMode(ScrollPerPixel);
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setHighlightSections(false);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &ObjectsTable::sortByField);
    connect(this, &QTableView::activated, this, &ObjectsTable::open);
    connect(&model, &ObjectsModel::modelReset, this, [this] {
        m_fitted = false;
        m_widths.clear();
    });
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, [this] {
        if (horizontalHeader()->underMouse() && QGuiApplication::mouseButtons() != Qt::NoButton)
            m_widths.clear();
    });
    connect(&model, &ObjectsModel::loadingChanged, this, &ObjectsTable::fitColumns);
}

void ObjectsTable::setLinks(std::vector<Link> links)
{
    m_links = std::move(links);
    viewport()->update();
}

std::vector<Passage> ObjectsTable::passagesFrom(int row) const
{
    std::vector<Passage> passages;
    const auto add = [&](const QStringList& here, const QString& type, const QStringList& there, bool outward) {
        const Json match = m_model.cellsOf(row, here, there);
        if (match.is_null())
            return;
        const QString text = outward ? tr("%1, by its %2").arg(type, here.join(", "))
                                     : tr("%1 with this %2").arg(type, there.join(", "));
        passages.push_back({Wording::line(text), here, {m_model.query().source, type, match}, outward});
    };
    for (const Link& link : m_links) {
        if (link.from == m_model.query().type)
            add(link.fromFields, link.to, link.toFields, true);
        if (link.to == m_model.query().type)
            add(link.toFields, link.from, link.fromFields, false);
    }
    std::stable_partition(passages.begin(), passages.end(), [](const Passage& passage) { return passage.outward; });
    return passages;
}

bool ObjectsTable::isLink(const QModelIndex& index) const
{
    return std::ranges::any_of(m_links, [&](const Link& link) {
        return link.from == m_model.query().type && link.fromFields.contains(m_model.columns()[index.column()]);
    });
}

void ObjectsTable::sortByField(int column)
{
    BrowseObjects query = m_model.query();
    const QString field = m_model.columns().value(column);
    const bool wasRising = query.orderBy == field && !query.descending;
    query.orderBy = query.orderBy == field && query.descending ? QString() : field;
    query.descending = wasRising;
    m_model.browse(query);
}

void ObjectsTable::fitColumns()
{
    if (m_model.columnCount() == 0 || std::exchange(m_fitted, true))
        return;
    constexpr int sampledRows = 50;
    constexpr int widest = 320;
    const QFontMetrics metrics(fontOf(Type::Body));
    for (int column = 0; column < m_model.columnCount(); ++column) {
        int width = metrics.horizontalAdvance(m_model.columns()[column]) + space::m;
        for (int row = 0; row < std::min(m_model.rowCount(), sampledRows) && width < widest; ++row)
            width = std::max(width, metrics.horizontalAdvance(m_model.index(row, column).data().toString()));
        m_widths.push_back(std::min(width + space::xl, widest));
    }
    spreadColumns();
}

void ObjectsTable::spreadColumns()
{
    const std::vector<int> widths = m_widths;
    const int count = static_cast<int>(widths.size());
    const int spare = std::max(viewport()->width() - std::accumulate(widths.begin(), widths.end(), 0), 0);
    for (int column = 0; column < count; ++column)
        setColumnWidth(column, widths[static_cast<std::size_t>(column)] + spare / count);
}

void ObjectsTable::resizeEvent(QResizeEvent* event)
{
    spreadColumns();
    QTableView::resizeEvent(event);
}

bool ObjectsTable::edit(const QModelIndex& index, EditTrigger trigger, QEvent* event)
{
    // A double click on a link follows it.
    return !(trigger == DoubleClicked && index.isValid() && isLink(index)) && QTableView::edit(index, trigger, event);
}

void ObjectsTable::open(const QModelIndex& index)
{
    for (const Passage& passage : passagesFrom(index.row())) {
        if (passage.outward && passage.fields.contains(m_model.columns()[index.column()]))
            return emit followed(passage.destination);
    }
    QStringList lines;
    for (int column = 0; column < m_model.columnCount(); ++column)
        lines << m_model.columns()[column] + ": " + index.siblingAtColumn(column).data(Qt::EditRole).toString();
    auto* dialog = new Dialog("objectDialog", tr("A row of %1").arg(Wording::line(m_model.query().type)), this);
    auto* text = new TextBox("objectText", tr("The row's values"));
    text->display(revealInvisible(lines.join('\n'), LineBreaks::Keep));
    dialog->body()->addWidget(text);
    dialog->resize(640, 420);
    dialog->open();
}

void ObjectsTable::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy) && currentIndex().isValid())
        return QGuiApplication::clipboard()->setText(currentIndex().data(Qt::EditRole).toString());
    if (event->matches(QKeySequence::Delete))
        return m_model.toggleDeletion(currentIndex().row());
    QTableView::keyPressEvent(event);
}

} // namespace belay
