#pragma once

#include "views/common/lists.h"
#include "views/common/status.h"

namespace belay {

/// A row as its status's shape, its text, and under that its accessible description in the status's colour.
class TwoLineDelegate : public PlainDelegate
{
public:
    TwoLineDelegate(QObject* parent, std::function<Status(int row)> statusAt);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    std::function<Status(int)> m_statusAt;
};

} // namespace belay
