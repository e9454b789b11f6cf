#include "views/approvals/action_delegate.h"

#include "models/items/wording.h"
#include "models/presentation/card_wording.h"
#include "views/common/lists.h"
#include "views/common/status.h"
#include "views/common/text.h"

#include <QPainter>

namespace belay {
namespace {

void paintTickBox(QPainter& painter, const QRect& rect, bool ticked)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colorOf(ticked ? Tone::Accent : Tone::Outline));
    painter.setBrush(colorOf(ticked ? Tone::Accent : Tone::Surface));
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    if (ticked)
        paintIcon(painter, rect, "check", colorOf(Tone::Surface), iconExtent - space::xs);
}

} // namespace

ActionDelegate::ActionDelegate(std::function<Row(int)> rowAt, QObject* parent)
    : QStyledItemDelegate(parent), m_rowAt(std::move(rowAt))
{ }

void ActionDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Row row = m_rowAt(index.row());
    const Action& action = *row.action;
    const Status status = statusOf(action);
    const QRect box = option.rect.adjusted(space::s, 1, -space::s, -1);
    QRect first(box.x() + space::s, box.y() + 6, box.width() - space::l, chipSize(status).height());
    painter->save();
    paintRowBackground(*painter, option, box);
    if (row.ticked) {
        paintTickBox(*painter, {first.left(), box.center().y() - iconExtent / 2, iconExtent, iconExtent}, *row.ticked);
        first.setLeft(option.rect.left() + tickWidth + space::xs);
    }
    QRect second = first.translated(0, first.height());

    const QRect chip = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignRight, chipSize(status), first);
    paintChip(*painter, chip, status);
    first.setRight(chip.left() - space::m);
    first.setLeft(first.left() + paintLine(*painter, first, CardWording::title(action), Type::Strong, Tone::Text)
                  + space::s);
    paintLine(*painter, first, Wording::members(action.params), Type::Small, Tone::Muted);

    const QString author =
        action.editedBy.isEmpty() ? action.proposedBy : tr("edited by %1").arg(action.editedBy.last());
    const QString origin = Wording::line(author + " · " + Wording::moment(action.createdAt));
    second.setRight(second.right() - paintLine(*painter, second, origin, Type::Small, Tone::Muted, Qt::AlignRight)
                    - space::m);
    if (!row.warning.isEmpty()) {
        paintStatusIcon(*painter, QRect(second.topLeft(), QSize(iconExtent, second.height())),
                        statusOf(Severity::Attention));
        second.setLeft(second.left() + iconExtent + space::xs);
        second.setLeft(second.left() + paintLine(*painter, second, row.warning, Type::Small, Tone::Attention)
                       + space::s);
    }
    paintLine(*painter, second, Wording::line(action.summary), Type::Small, Tone::Muted);
    painter->restore();
}

QSize ActionDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const
{
    return {1, 56};
}

} // namespace belay
