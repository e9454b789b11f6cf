#include "views/common/layout.h"

namespace belay {
namespace {

QBoxLayout* arrange(QBoxLayout* layout, std::initializer_list<LayoutPart> parts, int spacing, QMargins margins)
{
    layout->setSpacing(spacing);
    layout->setContentsMargins(margins);
    for (const LayoutPart& part : parts) {
        if (const auto* widget = std::get_if<QWidget*>(&part))
            layout->addWidget(*widget);
        else if (const auto* inner = std::get_if<QLayout*>(&part))
            layout->addLayout(*inner);
        else if (const auto* grow = std::get_if<Grow>(&part))
            layout->addWidget(grow->widget, 1);
        else if (const auto* gap = std::get_if<int>(&part))
            layout->addSpacing(*gap);
        else
            layout->addStretch(1);
    }
    return layout;
}

} // namespace

QBoxLayout* row(std::initializer_list<LayoutPart> parts, int spacing, QMargins margins)
{
    return arrange(new QHBoxLayout, parts, spacing, margins);
}

QBoxLayout* column(std::initializer_list<LayoutPart> parts, int spacing, QMargins margins)
{
    return arrange(new QVBoxLayout, parts, spacing, margins);
}

QWidget* boxed(QLayout* layout)
{
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QScrollArea* scrolling(QWidget* widget)
{
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    area->setWidget(widget);
    return area;
}

QWidget* paneHeader(std::initializer_list<LayoutPart> parts)
{
    QWidget* header = boxed(row(parts, space::s, {space::l, 0, space::s, 0}));
    header->setFixedHeight(controlHeight + space::l);
    return header;
}

QWidget* divider()
{
    auto* line = new QWidget;
    line->setFixedHeight(1);
    line->setBackgroundRole(QPalette::Mid);
    line->setAutoFillBackground(true);
    return line;
}

QWidget* verticalDivider()
{
    QWidget* line = divider();
    line->setFixedWidth(1);
    line->setMaximumHeight(QWIDGETSIZE_MAX);
    return line;
}

void fillWithSurface(QWidget* widget)
{
    widget->setBackgroundRole(QPalette::Base);
    widget->setAutoFillBackground(true);
}

} // namespace belay
