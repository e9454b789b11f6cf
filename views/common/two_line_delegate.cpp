#include "views/common/two_line_delegate.h"

#include "views/common/text.h"

#include <QPainter>

namespace belay {

TwoLineDelegate::TwoLineDelegate(QObject* parent, std::function<Status(int row)> statusAt)
    : PlainDelegate(parent), m_statusAt(std::move(statusAt))
{ }

void TwoLineDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Status status = m_statusAt(index.row());
    const QRect box = option.rect.adjusted(space::s, 1, -space::s, -1);
    const QRect first(box.x() + space::s + space::xl, box.y() + 5, box.width() - space::l - space::xl, 18);
    painter->save();
    paintRowBackground(*painter, option, box);
    paintStatusIcon(*painter, QRect(box.x() + space::s, first.y(), iconExtent, first.height()), status);
    paintLine(*painter, first, index.data().toString(), Type::Body, Tone::Text);
    paintLine(*painter, first.translated(0, first.height()), index.data(Qt::AccessibleDescriptionRole).toString(),
              Type::Small, status.tone);
    painter->restore();
}

QSize TwoLineDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const
{
    return {1, 2 * space::xl};
}

} // namespace belay
