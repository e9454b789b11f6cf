#include "views/theme/flat_style.h"

#include "views/theme/theme.h"

#include <QFrame>
#include <QPainter>
#include <QStyleOption>

namespace belay {
namespace {

QColor borderOf(const QStyleOption& option)
{
    return colorOf(option.state.testFlag(QStyle::State_HasFocus) ? Tone::Accent : Tone::Line);
}

void paintPopup(QPainter& painter, const QRect& rect)
{
    painter.fillRect(rect, colorOf(Tone::Outline));
    painter.fillRect(rect.adjusted(1, 1, -1, -1), colorOf(Tone::Surface));
}

void paintIndicator(QPainter& painter, const QStyleOption& option, bool round)
{
    const bool on = option.state.testFlag(QStyle::State_On);
    const bool enabled = option.state.testFlag(QStyle::State_Enabled);
    const QRectF box = QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5);
    const qreal radius = round ? box.width() / 2 : 3;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colorOf(on && enabled ? Tone::Accent : Tone::Outline));
    painter.setBrush(on ? painter.pen().color() : colorOf(Tone::Surface));
    painter.drawRoundedRect(box, radius, radius);
    if (on)
        paintIcon(painter, option.rect, "check", colorOf(Tone::Surface), option.rect.width() - 2);
    painter.restore();
}

} // namespace

FlatStyle::FlatStyle() : QProxyStyle("Fusion") { }

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const
{
    switch (element) {
    case PE_PanelLineEdit:
        if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option); frame && frame->lineWidth > 0)
            paintBox(*painter, option->rect, colorOf(Tone::Surface), borderOf(*option));
        return;
    case PE_PanelMenu:
        return paintPopup(*painter, option->rect);
    case PE_FrameMenu:
        return;
    case PE_Frame:
        if (widget && widget->isWindow())
            return paintPopup(*painter, option->rect);
        return paintBox(*painter, option->rect, colorOf(Tone::Surface), borderOf(*option));
    case PE_IndicatorCheckBox:
    case PE_IndicatorRadioButton:
        return paintIndicator(*painter, *option, element == PE_IndicatorRadioButton);
    case PE_FrameFocusRect:
        if (option->state.testFlag(State_KeyboardFocusChange))
            paintBox(*painter, option->rect, {}, colorOf(Tone::Accent));
        return;
    case PE_PanelItemViewRow:
    case PE_PanelScrollAreaCorner:
        return;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const
{
    const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
    if (element == CE_Splitter) {
        painter->fillRect(option->rect, colorOf(Tone::Line));
    } else if (element == CE_Header && header) {
        painter->fillRect(option->rect, colorOf(Tone::Surface));
        painter->setFont(fontOf(Type::Small));
        painter->setPen(colorOf(Tone::Muted));
        painter->drawText(option->rect.adjusted(space::s, 0, -space::s, 0), static_cast<int>(header->textAlignment),
                          header->text);
    } else if (element != CE_HeaderEmptyArea) {
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const
{
    if (control == CC_ScrollBar) {
        QColor color = colorOf(Tone::Outline);
        color.setAlpha(option->state.testFlag(State_MouseOver) ? 220 : 110);
        painter->fillRect(option->rect, option->palette.base());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(color);
        painter->drawRoundedRect(subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2), 3,
                                 3);
        painter->restore();
    } else if (control == CC_ComboBox) {
        paintBox(*painter, option->rect, colorOf(Tone::Surface), borderOf(*option));
        paintIcon(*painter, subControlRect(control, option, SC_ComboBoxArrow, widget), "down", colorOf(Tone::Muted));
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const
{
    const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
    if (control == CC_ComboBox && part == SC_ComboBoxEditField)
        return QProxyStyle::subControlRect(control, option, part, widget).adjusted(space::xs, 0, 0, 0);
    if (control != CC_ScrollBar || !bar)
        return QProxyStyle::subControlRect(control, option, part, widget);

    // A scroll bar without arrows.
    const bool vertical = bar->orientation == Qt::Vertical;
    const int length = vertical ? bar->rect.height() : bar->rect.width();
    const qint64 total = std::max<qint64>(1, qint64(bar->maximum) - bar->minimum + bar->pageStep);
    const int handle = std::min(length, std::max(space::xl, static_cast<int>(qint64(length) * bar->pageStep / total)));
    const int start = sliderPositionFromValue(bar->minimum, bar->maximum, bar->sliderPosition, length - handle);
    const auto span = [&](int from, int size) {
        return vertical ? QRect(0, from, bar->rect.width(), size) : QRect(from, 0, size, bar->rect.height());
    };
    switch (part) {
    case SC_ScrollBarGroove:
        return span(0, length);
    case SC_ScrollBarSlider:
        return span(start, handle);
    case SC_ScrollBarSubPage:
        return span(0, start);
    case SC_ScrollBarAddPage:
        return span(start + handle, length - start - handle);
    default:
        return {};
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const
{
    const QSize fusion = QProxyStyle::sizeFromContents(type, option, size, widget);
    if (type == CT_LineEdit || type == CT_ComboBox)
        return {fusion.width() + space::s, controlHeight};
    if (type == CT_ItemViewItem)
        return fusion.expandedTo({0, space::xl});
    const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
    if (type == CT_MenuItem && item && item->menuItemType != QStyleOptionMenuItem::Separator)
        return {fusion.width(), controlHeight};
    return fusion;
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const
{
    switch (metric) {
    case PM_ScrollBarExtent:
        return 10;
    case PM_MenuHMargin:
    case PM_MenuVMargin:
        return space::xs;
    case PM_SplitterWidth:
        return 1;
    case PM_DefaultFrameWidth:
        return widget && widget->inherits("QAbstractScrollArea") ? 3 : 1;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* data) const
{
    if (hint == SH_ComboBox_PopupFrameStyle)
        return QFrame::StyledPanel;
    // A field without a frame has no background, so a cell's old text would show through its editor.
    if (hint == SH_ItemView_DrawDelegateFrame)
        return 1;
    if (hint == SH_ComboBox_Popup || hint == SH_EtchDisabledText || hint == SH_ItemView_ActivateItemOnSingleClick
        || hint == SH_ScrollBar_ContextMenu || hint == SH_DialogButtonBox_ButtonsHaveIcons)
        return 0;
    return QProxyStyle::styleHint(hint, option, widget, data);
}

} // namespace belay
