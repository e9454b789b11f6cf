#include "views/common/menus.h"

#include "models/base/text.h"

#include <QTimer>

namespace belay {

QMenu* menuBelow(QWidget* widget)
{
    auto* menu = new QMenu(widget);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    QTimer::singleShot(0, menu, [menu, widget] { menu->popup(widget->mapToGlobal(widget->rect().bottomLeft())); });
    return menu;
}

void offerBelow(QWidget* widget, const QList<QAction*>& actions)
{
    auto* menu = new QMenu(widget);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addActions(actions);
    menu->popup(widget->mapToGlobal(QPoint(widget->width() - menu->sizeHint().width(), widget->height())));
}

QAction* addPlainEntry(QMenu* menu, const QString& text)
{
    constexpr qsizetype longestEntry = 80;
    return menu->addAction(shortened(text, longestEntry).replace('&', "&&"));
}

} // namespace belay
