#include "views/approvals/changes_table.h"

#include "views/common/lists.h"
#include "views/common/text.h"

#include <QHeaderView>
#include <QPainter>

namespace belay {
namespace {

class ChangeDelegate : public PlainDelegate
{
public:
    ChangeDelegate(const ChangesModel& model, QTableView& table) : PlainDelegate(&table), m_model(model), m_table(table)
    { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const ChangesModel::Line& line = m_model.at(index.row());
        painter->save();
        painter->setClipRect(option.rect);
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, colorOf(Tone::Selection));
        else if (line.isHeading())
            painter->fillRect(option.rect, washOf(Tone::Muted));

        const QRect inner = option.rect.adjusted(space::s, 0, -space::s, 0);
        const QRect whole(space::s, inner.y(), m_table.viewport()->width() - space::l, inner.height());
        const QRect bothValues = whole.adjusted(m_table.columnWidth(ChangesModel::NameColumn), 0, 0, 0);
        if (line.isHeading())
            paintHeading(*painter, index, whole);
        else if (index.column() == ChangesModel::NameColumn)
            paintName(*painter, index, inner);
        else if (line.change->op == RowOperation::Insert || line.isTrial)
            paintValue(*painter, index.siblingAtColumn(ChangesModel::AfterColumn), bothValues);
        else
            paintValue(*painter, index, inner);
        painter->restore();
    }

private:
    /// Each cell draws its part of the one wide line: spans would slow a table of many thousand rows.
    void paintHeading(QPainter& painter, const QModelIndex& index, QRect rect) const
    {
        constexpr std::array tones{Tone::Success, Tone::Accent, Tone::Danger};
        const Tone tone = tones.at(static_cast<std::size_t>(m_model.at(index.row()).change->op));
        const auto text = [&index](int column) { return index.siblingAtColumn(column).data().toString(); };
        const auto writeAtRight = [&](int column, Type type, Tone color) {
            rect.setRight(rect.right() - paintLine(painter, rect, text(column), type, color, Qt::AlignRight)
                          - space::s);
        };
        writeAtRight(ChangesModel::AfterColumn, Type::SmallStrong, tone);
        writeAtRight(ChangesModel::BeforeColumn, Type::Small, Tone::Attention);
        paintLine(painter, rect, text(ChangesModel::NameColumn), Type::SmallStrong, Tone::Text);
    }

    void paintName(QPainter& painter, const QModelIndex& index, QRect rect) const
    {
        const Tone tone = m_model.at(index.row()).changed ? Tone::Text : Tone::Muted;
        rect.setLeft(rect.left() + paintLine(painter, rect, index.data().toString(), Type::Small, tone) + space::s);
        paintLine(painter, rect, m_model.caption(index.row()), Type::Small, Tone::Muted);
    }

    void paintValue(QPainter& painter, const QModelIndex& index, const QRect& rect) const
    {
        using Kind = ChangesModel::ValueKind;
        const Kind kind = m_model.valueKind(index);
        const QString text = index.data().toString();
        if (kind == Kind::Absent)
            return;
        if (kind == Kind::Null || kind == Kind::SetWhenRun || kind == Kind::NewRow) {
            // A frame, which no text can imitate.
            const int width = std::min(QFontMetrics(fontOf(Type::Small)).horizontalAdvance(text) + space::s + 2,
                                       rect.width() + space::s);
            const QRect tag(rect.right() + space::xs - width, rect.y() + 3, width, rect.height() - 6);
            paintBox(painter, tag, {}, colorOf(Tone::Outline));
            paintLine(painter, tag, text, Type::Small, Tone::Muted, Qt::AlignHCenter);
            return;
        }
        const bool after = index.column() == ChangesModel::AfterColumn;
        const Tone tone = kind == Kind::Unchanged ? Tone::Muted : after ? Tone::Success : Tone::Danger;
        paintLine(painter, rect, text, after && kind != Kind::Unchanged ? Type::SmallStrong : Type::Small, tone,
                  Qt::AlignRight);
    }

    const ChangesModel& m_model;
    const QTableView& m_table;
};

} // namespace

ChangesTable::ChangesTable(ChangesModel& model, const QString& name) : m_model(model)
{
    setUpTable(this, name, tr("Changed rows, before and after"));
    setFrameShape(QFrame::StyledPanel);
    setItemDelegate(new ChangeDelegate(model, *this));
    setModel(&model);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    connect(&model, &ChangesModel::loadingChanged, this, [this] {
        updateGeometry();
        shareWidth();
    });
}

int ChangesTable::heightOfLines(int lines) const
{
    return (lines + 1) * tableRowHeight + 2 * frameWidth();
}

QSize ChangesTable::sizeHint() const
{
    return {0, heightOfLines(std::clamp(model()->rowCount(), 2, 100))};
}

QSize ChangesTable::minimumSizeHint() const
{
    // Half a line shows that there are more.
    return {0, std::min(sizeHint().height(), heightOfLines(4) + tableRowHeight / 2)};
}

void ChangesTable::shareWidth()
{
    // Values get what the first lines need, as long as names keep a fair part.
    constexpr int sampledLines = 50;
    const QFontMetrics metrics(fontOf(Type::SmallStrong));
    int names = 0;
    int values = 0;
    for (int row = 0; row < std::min(m_model.rowCount(), sampledLines); ++row) {
        const auto widthIn = [&](int column) {
            return metrics.horizontalAdvance(m_model.index(row, column).data().toString()) + space::l + space::xs;
        };
        if (m_model.at(row).isHeading() || m_model.at(row).isTrial)
            continue;
        names = std::max(names, widthIn(ChangesModel::NameColumn));
        values = std::max({values, widthIn(ChangesModel::BeforeColumn), widthIn(ChangesModel::AfterColumn)});
    }
    const int total = viewport()->width();
    const int widest = (total - std::clamp(names, total / 5, total / 2)) / 2;
    const int valueWidth = std::min(std::max(values, total / 5), widest);
    setColumnWidth(ChangesModel::NameColumn, total - 2 * valueWidth);
    setColumnWidth(ChangesModel::BeforeColumn, valueWidth);
    setColumnWidth(ChangesModel::AfterColumn, valueWidth);
}

void ChangesTable::resizeEvent(QResizeEvent* event)
{
    shareWidth();
    QTableView::resizeEvent(event);
}

} // namespace belay
