#include "views/sessions/composer.h"

#include "views/common/button.h"
#include "views/common/layout.h"

#include <QAbstractTextDocumentLayout>
#include <QKeyEvent>
#include <QPainter>

namespace belay {

Composer::Composer() : m_send(addCommand(this, "send", tr("Send")))
{
    m_edit->setObjectName("composer");
    m_edit->setAccessibleName(tr("Message"));
    m_edit->setFrameShape(QFrame::NoFrame);
    m_edit->setTabChangesFocus(true);
    m_edit->installEventFilter(this);
    m_hint->setContentsMargins(space::xs, 0, 0, 0);
    m_recipient->hide();
    setFocusProxy(m_edit);
    setLayout(column({m_edit, row({m_recipient, Grow{m_hint}, new Button(m_send, Button::Filled, "send")})}, 0,
                     {space::s, space::s, space::s, space::s}));

    connect(m_send, &QAction::triggered, this, [this] { emit submitted(text()); });
    connect(m_recipient, &Choice::chosen, m_edit, qOverload<>(&QWidget::setFocus));
    connect(m_edit, &QPlainTextEdit::textChanged, this, &Composer::followText);
    connect(m_edit->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            &Composer::followText);
    followText();
}

void Composer::setText(const QString& text)
{
    m_edit->setPlainText(text);
    m_edit->moveCursor(QTextCursor::End);
}

void Composer::setPlaceholder(const QString& text)
{
    m_edit->setPlaceholderText(text);
}

void Composer::setCanSend(bool canSend)
{
    m_canSend = canSend;
    followText();
}

void Composer::followText()
{
    m_send->setEnabled(m_canSend && !text().trimmed().isEmpty());
    // A plain text document measures its height in lines.
    const int lines = std::clamp(static_cast<int>(m_edit->document()->size().height()), 1, 8);
    m_edit->setFixedHeight(lines * (m_edit->fontMetrics().lineSpacing() + 1) + space::m);
}

bool Composer::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        update();
    if (event->type() != QEvent::KeyPress)
        return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->key() != Qt::Key_Return && key->key() != Qt::Key_Enter)
        return false;
    if (key->modifiers().testFlag(Qt::ShiftModifier))
        m_edit->insertPlainText("\n");
    else if (!key->isAutoRepeat())
        m_send->trigger();
    return true;
}

void Composer::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintBox(painter, rect(), colorOf(Tone::Surface), colorOf(m_edit->hasFocus() ? Tone::Accent : Tone::Line));
}

} // namespace belay
