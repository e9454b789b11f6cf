#include "views/common/banner.h"

#include "views/common/button.h"
#include "views/common/layout.h"

#include <QPainter>

namespace belay {

Banner::Banner(const QString& name, Shape shape)
    : m_shape(shape),
      m_text(new Paragraph(name, shape == Bare ? Type::Small : Type::Body, Tone::Text, 6)),
      m_layout(row({Grow{m_text}}, space::s, {space::m + iconExtent + space::s, space::s, space::s, space::s}))
{
    if (shape == Bare)
        m_layout->setContentsMargins(iconExtent + space::s, 0, 0, 0);
    setLayout(m_layout);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    hide();
}

void Banner::display(const Status& status, const QString& text)
{
    m_status = status;
    m_text->display(text);
    setAccessibleName(text);
    setVisible(!text.isEmpty());
    update();
}

void Banner::displayError(const QString& text)
{
    display(statusOf(Severity::Danger), text);
}

void Banner::addButton(QAction* action)
{
    m_layout->addWidget(new Button(action, Button::Outlined));
}

void Banner::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (m_shape == Rounded)
        paintBox(painter, rect(), washOf(m_status.tone));
    else if (m_shape == FullWidth)
        painter.fillRect(rect(), washOf(m_status.tone));
    paintStatusIcon(painter, QRect(m_text->x() - space::s - iconExtent, m_text->y(), iconExtent, iconExtent), m_status);
}

} // namespace belay
