#include "views/tower/tower_tree.h"

#include "models/base/enum_names.h"
#include "models/items/wording.h"
#include "models/presentation/tower_text.h"
#include "views/common/lists.h"
#include "views/common/text.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace belay {
namespace {

class TowerDelegate : public QStyledItemDelegate
{
public:
    TowerDelegate(TowerModel& model, const TowerTree& tree) : QStyledItemDelegate(&model), m_model(model), m_tree(tree)
    { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const TowerRow& row = m_model.at(index);
        Status status = row.reachable ? statusOf(row.state) : Status{"refused", stateWord(row), Tone::Danger};
        const bool isTop = !index.parent().isValid();
        const bool isOpen = row.role == RowRole::Session && row.sessionId == m_tree.marked();
        // Its colour is for finding what waits, so it is given once, and not to the session that is on screen.
        if (status.tone == Tone::Attention && (isOpen || !isTop))
            status.tone = Tone::Muted;
        QRect rest = option.rect.adjusted(0, 0, -space::s, 0);
        const auto take = [&rest](int width) {
            rest.setLeft(rest.left() + width);
            return QRect(rest.left() - width, rest.top(), width, rest.height());
        };

        painter->save();
        if (isOpen)
            paintBox(*painter, rest.adjusted(-2, 0, space::xs, 0), colorOf(Tone::Selection));
        else if (!row.sessionId.isEmpty() || !row.actionId.isEmpty() || isOtherTower(row.role))
            paintRowBackground(*painter, option, rest.adjusted(0, 0, space::xs, 0));
        paintStatusIcon(*painter, take(iconExtent + 2), status);
        paintLine(*painter, take(iconExtent), markOf(row.role), Type::Small, Tone::Muted, Qt::AlignHCenter);
        take(2);
        const Tone wordTone = status.tone == Tone::Success || !isTop ? Tone::Muted : status.tone;
        rest.setRight(rest.right() - paintLine(*painter, rest, status.word, Type::Small, wordTone, Qt::AlignRight) - 6);
        const Tone nameTone = row.state == WorkState::Done || !row.reachable ? Tone::Muted : Tone::Text;
        take(paintLine(*painter, rest, index.data().toString(), isTop ? Type::Body : Type::Small, nameTone) + 6);
        const QString note = noteOf({.tool = Wording::tool(row.tool), .detail = row.detail});
        if (rest.width() > space::xl)
            paintLine(*painter, rest, Wording::line(note), Type::Small, Tone::Muted);
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {1, 26};
    }

    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& /*option*/,
                   const QModelIndex& index) override
    {
        if (!index.isValid())
            return false;
        QStringList lines{index.data().toString(), index.data(Qt::AccessibleDescriptionRole).toString()};
        if (isOtherTower(m_model.at(index).role))
            lines << TowerTree::tr("Double-click to attach to it.");
        QToolTip::showText(event->globalPos(), plainToolTip(lines.join('\n')), view);
        return true;
    }

private:
    const TowerModel& m_model;
    const TowerTree& m_tree;
};

} // namespace

Status statusOf(WorkState state)
{
    constexpr std::array icons{"working", "unknown", "directing", "idle", "paused", "done", "crossed"};
    constexpr std::array tones{Tone::Accent, Tone::Attention, Tone::Unknown, Tone::Muted,
                               Tone::Text,   Tone::Success,   Tone::Danger};
    const auto at = static_cast<std::size_t>(state);
    return {icons.at(at), nameOf(state), tones.at(at)};
}

TowerTree::TowerTree()
{
    setObjectName("towerTree");
    setAccessibleName(tr("Tower"));
    setFocusPolicy(Qt::NoFocus);
    setFrameShape(QFrame::NoFrame);
    setSelectionMode(NoSelection);
    setEditTriggers(NoEditTriggers);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setExpandsOnDoubleClick(false);
    setAutoScroll(false);
    setIndentation(space::m + 2);
    setItemDelegate(new TowerDelegate(*m_model, *this));
    setModel(m_model);
    viewport()->setAutoFillBackground(false);
    viewport()->setAttribute(Qt::WA_Hover);

    connect(m_model, &TowerModel::rowsInserted, this, &TowerTree::openRows);
    connect(this, &QTreeView::collapsed, this, [this](const QModelIndex& index) { m_closed << m_model->at(index).id; });
    connect(this, &QTreeView::expanded, this,
            [this](const QModelIndex& index) { m_closed.remove(m_model->at(index).id); });
    connect(this, &QTreeView::clicked, this, [this](const QModelIndex& index) { emit rowClicked(m_model->at(index)); });
    connect(this, &QTreeView::doubleClicked, this,
            [this](const QModelIndex& index) { emit rowActivated(m_model->at(index)); });
}

void TowerTree::display(const Tower& tower)
{
    // With a layout already due, opening a row only makes a note, so that many new rows cost one layout.
    scheduleDelayedItemsLayout();
    m_model->setTower(tower);
}

void TowerTree::mark(const SessionId& id)
{
    if (std::exchange(m_marked, id) == id)
        return;
    viewport()->update();
    for (int row = 0; row < m_model->rowCount(); ++row) {
        const QModelIndex index = m_model->index(row, 0);
        if (m_model->at(index).role == RowRole::Session && m_model->at(index).sessionId == id)
            scrollTo(index);
    }
}

void TowerTree::openRows(const QModelIndex& parent, int first, int last)
{
    for (int row = first; row <= last; ++row) {
        const QModelIndex index = m_model->index(row, 0, parent);
        if (!m_closed.contains(m_model->at(index).id))
            expand(index);
        openRows(index, 0, m_model->rowCount(index) - 1);
    }
}

void TowerTree::drawBranches(QPainter* painter, const QRect& rect, const QModelIndex& index) const
{
    if (m_model->hasChildren(index)) {
        const QRect place(rect.right() - indentation() + 2, rect.top(), indentation(), rect.height());
        paintIcon(*painter, place, isExpanded(index) ? "down" : "right", colorOf(Tone::Muted), space::m);
    }
}

} // namespace belay
