#pragma once

#include "models/records/action.h"
#include "views/common/lists.h"

namespace belay {

/// Draws an action as three lines of a list.
class ActionDelegate : public PlainDelegate
{
public:
    struct Row
    {
        const Action* action = nullptr;
        QString warning;            ///< Stands out.
        std::optional<bool> ticked; ///< Empty for a row without a tick box.
    };

    /// How far from a row's left edge a click is meant for its tick box.
    static constexpr int tickWidth = 40;

    ActionDelegate(std::function<Row(int)> rowAt, QObject* parent);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    std::function<Row(int)> m_rowAt;
};

} // namespace belay
