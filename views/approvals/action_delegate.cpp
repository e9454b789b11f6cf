#include "views/approvals/action_delegate.h"

#include "models/items/actions_model.h"
#include "models/items/wording.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/review_wording.h"
#include "views/common/lists.h"
#include "views/common/status.h"
#include "views/common/text.h"

#include <QPainter>

namespace belay {

ActionDelegate::ActionDelegate(std::function<Row(int)> rowAt, QObject* parent)
    : PlainDelegate(parent), m_rowAt(std::move(rowAt))
{ }

void ActionDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Row row = m_rowAt(index.row());
    const Action& action = *row.action;
    const QRect box = option.rect.adjusted(space::s, 1, -space::s, -1);
    QRect line(box.x() + space::s, box.y() + 6, box.width() - space::l, 18);
    painter->save();
    paintRowBackground(*painter, option, box);
    if (row.ticked) {
        paintTickBox(*painter, {line.left(), line.top() + 2, 14, 14}, *row.ticked ? Qt::Checked : Qt::Unchecked);
        line.setLeft(option.rect.left() + tickWidth);
    }
    paintLine(*painter, line, cardTitle(action), Type::Strong, Tone::Text);
    line.translate(0, line.height() + 1);
    paintLine(*painter, line, ActionsModel::subject(action), Type::Small, Tone::Muted);

    line.translate(0, line.height());
    const QString time = Wording::moment(action.createdAt);
    line.setRight(line.right() - paintLine(*painter, line, time, Type::Small, Tone::Muted, Qt::AlignRight) - space::s);
    const auto write = [&](const Status& status) {
        paintStatusIcon(*painter, QRect(line.topLeft(), QSize(14, line.height())), status);
        line.setLeft(line.left() + 14 + space::xs);
        line.setLeft(line.left() + paintLine(*painter, line, status.word, Type::Small, status.tone) + space::s);
    };
    // That a card in the inbox needs approval goes without saying.
    if (action.status != ActionStatus::Proposed || !action.needs.empty() || (!row.ticked && row.warning.isEmpty()))
        write(statusOf(action));
    if (action.status == ActionStatus::Proposed && ReviewWording::needsCare(action))
        write({"attention", tr("Look twice"), Tone::Attention});
    if (!row.warning.isEmpty() && line.width() > 2 * space::xl)
        write({"link", row.warning, Tone::Attention});
    if (line.width() > space::xl)
        paintLine(*painter, line, ActionsModel::people(action), Type::Small, Tone::Muted);
    painter->restore();
}

QSize ActionDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const
{
    return {1, 70};
}

} // namespace belay
