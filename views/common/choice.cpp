#include "views/common/choice.h"

#include "views/theme/theme.h"

#include <QAbstractItemView>
#include <QWheelEvent>

namespace belay {

Choice::Choice(const QString& name, const QString& accessibleName)
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    setMaxVisibleItems(16);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    connect(this, &QComboBox::activated, this, [this] { emit chosen(key()); });
    connect(this, &QComboBox::currentTextChanged, this, &QWidget::updateGeometry);
}

void Choice::offer(const std::vector<Option>& options, const QString& chosen)
{
    const int wanted = static_cast<int>(options.size());
    int row = 0;
    for (const Option& option : options) {
        while (row < count() && itemData(row) != option.key && count() > wanted)
            removeItem(row);
        if (row == count() || itemData(row) != option.key)
            insertItem(row, option.text, option.key);
        else if (itemText(row) != option.text)
            setItemText(row, option.text);
        ++row;
    }
    while (count() > wanted)
        removeItem(count() - 1);
    if (const int index = std::max(0, findData(chosen)); index != currentIndex())
        setCurrentIndex(index);
}

QSize Choice::sizeHint() const
{
    constexpr int widest = 240;
    return {std::min(fontMetrics().horizontalAdvance(currentText()) + 2 * space::xl, widest), controlHeight};
}

QSize Choice::minimumSizeHint() const
{
    return {3 * space::xl, controlHeight};
}

void Choice::showPopup()
{
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + space::xl);
    QComboBox::showPopup();
}

void Choice::wheelEvent(QWheelEvent* event)
{
    // Scrolling past it must not change who gets a command.
    event->ignore();
}

} // namespace belay
