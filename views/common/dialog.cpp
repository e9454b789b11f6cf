#include "views/common/dialog.h"

#include "views/common/button.h"
#include "views/common/layout.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace belay {

Dialog::Dialog(const QString& name, const QString& title, QWidget* parent)
    : QDialog(parent),
      m_body(column({})),
      m_refusal(new Banner("dialogRefusal")),
      m_cancel(new QAction(tr("Close"), this))
{
    setObjectName(name);
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    fillWithSurface(this);
    m_cancel->setObjectName("cancel");
    connect(m_cancel, &QAction::triggered, this, &QDialog::reject);
    m_buttons = row({Stretch{}, new Button(m_cancel, Button::Outlined)});

    QBoxLayout* layout = column({new Label(title, Type::Title), m_body, m_refusal, m_buttons}, space::m,
                                {space::xl, space::xl, space::xl, space::l});
    layout->setStretchFactor(m_body, 1);
    layout->addStrut(440);
    setLayout(layout);
}

void Dialog::addText(const QString& text)
{
    auto* paragraph = new Paragraph("dialogText", Type::Body, Tone::Muted);
    m_body->addWidget(paragraph);
    paragraph->display(text);
}

void Dialog::addField(const QString& caption, QWidget* control)
{
    control->setAccessibleName(caption);
    if (auto* edit = qobject_cast<QLineEdit*>(control))
        edit->setTextMargins(space::xs, 0, space::xs, 0);
    m_body->addSpacing(space::xs);
    m_body->addWidget(new Label(caption, Type::SmallStrong, Tone::Muted));
    m_body->addWidget(control);
    if (!focusWidget())
        control->setFocus();
}

QAction* Dialog::addConfirmation(const QString& text, Button::Look look)
{
    m_cancel->setText(tr("Cancel"));
    m_confirm = new QAction(text, this);
    m_confirm->setObjectName("confirm");
    m_confirm->setShortcut(Qt::CTRL | Qt::Key_Return);
    m_confirm->setAutoRepeat(false);
    m_buttons->addWidget(new Button(m_confirm, look));
    return m_confirm;
}

void Dialog::addSideButton(QAction* action)
{
    m_buttons->insertWidget(0, new Button(action, Button::Outlined));
}

void Dialog::setBusy()
{
    m_refusal->clear();
    if (m_confirm)
        m_confirm->setEnabled(false);
}

void Dialog::refuse(const QString& reason)
{
    m_refusal->displayError(reason);
    if (m_confirm)
        m_confirm->setEnabled(true);
}

void Dialog::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        return QDialog::keyPressEvent(event);
    if (event->isAutoRepeat())
        return;
    if (auto* focused = qobject_cast<Button*>(focusWidget()))
        focused->click();
    else if (m_confirm)
        m_confirm->trigger();
}

} // namespace belay
