#include "views/common/button.h"

#include "views/common/status.h"
#include "views/common/text.h"

#include <QKeyEvent>
#include <QPainter>

namespace belay {
namespace {

constexpr auto listedProperty = "listedInPalette";
constexpr int railWidth = 80;

} // namespace

QAction* addCommand(QWidget* owner, const QString& name, const QString& text, const QKeySequence& key)
{
    auto* action = new QAction(text, owner);
    action->setObjectName(name);
    action->setShortcut(key);
    action->setAutoRepeat(false);
    action->setProperty(listedProperty, true);
    owner->addAction(action);
    return action;
}

QList<QAction*> availableCommands(const QWidget& window)
{
    QList<QAction*> commands = window.findChildren<QAction*>();
    commands.removeIf([](const QAction* action) {
        const auto* owner = qobject_cast<QWidget*>(action->parent());
        return !action->property(listedProperty).toBool() || !action->isEnabled() || !owner->isVisible();
    });
    return commands;
}

void unlistCommand(QAction* command)
{
    command->setProperty(listedProperty, false);
}

Button::Button(QAction* action, Look look, QString icon) : m_look(look), m_icon(std::move(icon))
{
    setObjectName(action->objectName());
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(isRow() ? QSizePolicy::Preferred : QSizePolicy::Fixed, QSizePolicy::Fixed);
    setDefaultAction(action);
    followAction();
}

void Button::setLook(Look look, const QString& icon)
{
    m_look = look;
    m_icon = icon;
    update();
}

void Button::setDetail(const QString& detail, bool urgent)
{
    m_detail = detail;
    m_urgent = urgent;
    setAccessibleDescription(detail);
    update();
}

void Button::followAction()
{
    const QAction* action = defaultAction();
    const QString key = action->shortcut().toString(QKeySequence::NativeText);
    setAccessibleName(action->text());
    setToolTip(plainToolTip(key.isEmpty() ? action->toolTip() : QString("%1 (%2)").arg(action->toolTip(), key)));
    if (parentWidget() || !action->isVisible())
        setVisible(action->isVisible());
    updateGeometry();
}

void Button::actionEvent(QActionEvent* event)
{
    QToolButton::actionEvent(event);
    if (event->type() == QEvent::ActionChanged && defaultAction())
        followAction();
}

QSize Button::sizeHint() const
{
    if (m_look == IconOnly)
        return {controlHeight, controlHeight};
    if (m_look == Rail)
        return {railWidth, 52};
    const int icon = m_icon.isEmpty() ? 0 : iconExtent + space::xs;
    const int text = QFontMetrics(fontOf(type())).horizontalAdvance(accessibleName());
    if (m_look == Link)
        return {text + space::s, QFontMetrics(fontOf(type())).height() + 1};
    if (m_look == Tab)
        return {text + 2 * space::m, controlHeight + space::s};
    const int arrow = m_look == Menu ? iconExtent : 0;
    return {icon + text + arrow + 2 * space::m, isRow() ? controlHeight + space::xs : controlHeight};
}

QSize Button::minimumSizeHint() const
{
    return isRow() ? QSize(controlHeight, controlHeight) : sizeHint();
}

void Button::paintFace(QPainter& painter) const
{
    const bool hovered = isEnabled() && underMouse();
    if (m_look == Tab) {
        if (isChecked() || hovered)
            painter.fillRect(space::m, height() - 2, width() - 2 * space::m, 2,
                             colorOf(isChecked() ? Tone::Accent : Tone::Line));
    } else if (isFilled() && isEnabled()) {
        const QColor color = colorOf(m_look == Grave ? Tone::Danger : Tone::Accent);
        paintBox(painter, rect(), color.darker(isDown() ? 125 : hovered ? 110 : 100));
    } else if (isFilled()) {
        paintBox(painter, rect(), colorOf(Tone::Line));
    } else {
        if (m_look == Outlined || m_look == OutlinedRow)
            paintBox(painter, rect(), colorOf(Tone::Surface), colorOf(hovered ? Tone::Outline : Tone::Line));
        if (isChecked() || isDown())
            paintBox(painter, rect(), colorOf(Tone::Selection));
        else if (hovered)
            paintBox(painter, rect(), washOf(Tone::Muted));
    }
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        paintBox(painter, rect(), {}, colorOf(Tone::Accent));
        if (isFilled())
            paintBox(painter, rect().adjusted(1, 1, -1, -1), {}, colorOf(Tone::Surface));
    }
}

void Button::paintOnRail(QPainter& painter) const
{
    const QRect icon(0, space::s, width(), 20);
    paintIcon(painter, icon, m_icon, colorOf(isChecked() ? Tone::Accent : Tone::Muted), icon.height() - 2);
    paintLine(painter, QRect(0, icon.bottom() + 2, width(), 18), accessibleName(), Type::Small,
              isChecked() ? Tone::Text : Tone::Muted, Qt::AlignHCenter);
    if (m_detail.isEmpty())
        return;
    const int digits = QFontMetrics(fontOf(Type::SmallStrong)).horizontalAdvance(m_detail);
    QRect badge(width() / 2 + space::xs, 2, std::max(digits + space::s, space::l), space::l);
    badge.moveRight(std::min(badge.right(), width() - 1));
    paintBox(painter, badge, colorOf(Tone::Attention));
    paintLine(painter, badge, m_detail, Type::SmallStrong, Tone::Surface, Qt::AlignHCenter);
}

void Button::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintFace(painter);
    if (m_look == Rail)
        return paintOnRail(painter);
    if (m_look == Link || m_look == Tab) {
        const Tone unchecked = m_look == Link && isEnabled() ? Tone::Accent : Tone::Muted;
        paintLine(painter, rect(), accessibleName(), type(), isChecked() ? Tone::Text : unchecked, Qt::AlignHCenter);
        return;
    }
    const Tone tone = !isEnabled() ? Tone::Outline : isFilled() ? Tone::Surface : Tone::Text;
    const QColor iconColor = colorOf(tone == Tone::Text && !isChecked() ? Tone::Muted : tone);
    if (m_look == IconOnly)
        return paintIcon(painter, rect(), m_icon, iconColor);

    QRect rest = rect().adjusted(m_icon.isEmpty() ? space::m : space::s, 0, -space::s, 0);
    if (!m_icon.isEmpty()) {
        paintIcon(painter, QRect(rest.topLeft(), QSize(iconExtent, height())), m_icon, iconColor);
        rest.setLeft(rest.left() + iconExtent + space::s);
    }
    if (m_look == Menu)
        paintIcon(painter, QRect(width() - iconExtent - space::s, 0, iconExtent, height()), "down", iconColor);
    if (m_urgent && !m_detail.isEmpty()) {
        const Status badge{{}, m_detail, Tone::Attention};
        const QSize size = chipSize(badge);
        paintChip(painter, {QPoint(width() - size.width() - 5, (height() - size.height()) / 2), size}, badge);
        rest.setRight(rest.right() - size.width());
    } else if (!m_detail.isEmpty()) {
        rest.setRight(rest.right() - paintLine(painter, rest, m_detail, Type::Small, Tone::Muted, Qt::AlignRight));
    }
    paintLine(painter, rest, accessibleName(), type(), tone);
}

void Button::keyPressEvent(QKeyEvent* event)
{
    if (!event->isAutoRepeat() || event->key() != Qt::Key_Space)
        QToolButton::keyPressEvent(event);
}

void Button::mouseDoubleClickEvent(QMouseEvent* event)
{
    // Stepping through a list with an arrow button is the one place where quick clicks are meant.
    if (m_look == IconOnly)
        QToolButton::mouseDoubleClickEvent(event);
}

} // namespace belay
