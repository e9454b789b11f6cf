#pragma once

#include "views/common/banner.h"
#include "views/common/button.h"

#include <QDialog>

namespace belay {

/// A dialog to be shown with `open()`. It deletes itself when it closes.
class Dialog : public QDialog
{
    Q_OBJECT

public:
    Dialog(const QString& name, const QString& title, QWidget* parent);

    [[nodiscard]] QBoxLayout* body() const { return m_body; }
    void addText(const QString& text);
    /// Adds a control with a caption above it.
    void addField(const QString& caption, QWidget* control);

    /// Adds the filled button, which Enter also presses. The dialog stays open until `accept`.
    QAction* addConfirmation(const QString& text, Button::Look look = Button::Filled);
    /// Adds a button that Enter presses only while it has the focus.
    void addButton(QWidget* button) { m_buttons->addWidget(button); }
    /// Adds a button at the left, apart from those that close the dialog.
    void addSideButton(QAction* action);
    /// Holds the confirmation back while a command is under way.
    void setBusy();
    /// Shows why the command was refused. What was typed stays.
    void refuse(const QString& reason);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QBoxLayout* m_body;
    QBoxLayout* m_buttons;
    Banner* m_refusal;
    QAction* m_cancel;
    QAction* m_confirm = nullptr;
};

} // namespace belay
