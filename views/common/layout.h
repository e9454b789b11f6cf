#pragma once

#include "views/theme/theme.h"

#include <QBoxLayout>
#include <QScrollArea>

#include <variant>

namespace belay {

/// Empty room that takes whatever is left.
struct Stretch
{
};

/// A widget that takes whatever is left.
struct Grow
{
    QWidget* widget = nullptr;
};

/// An int is a gap of that many pixels.
using LayoutPart = std::variant<QWidget*, QLayout*, Grow, Stretch, int>;

QBoxLayout* row(std::initializer_list<LayoutPart> parts, int spacing = space::s, QMargins margins = {});
QBoxLayout* column(std::initializer_list<LayoutPart> parts, int spacing = space::s, QMargins margins = {});

/// A widget that holds the layout.
QWidget* boxed(QLayout* layout);
/// A frameless area in which the widget scrolls if it does not fit.
QScrollArea* scrolling(QWidget* widget);
/// The row of controls at the top of a pane. All are of one height, so that their dividers meet.
QWidget* paneHeader(std::initializer_list<LayoutPart> parts);
QWidget* divider();
QWidget* verticalDivider();
/// Gives the widget the surface colour, where it would have had the window's.
void fillWithSurface(QWidget* widget);

} // namespace belay
