#pragma once

#include "models/client/connection.h"
#include "views/common/dialog.h"

#include <QAction>

namespace belay {

/// Sends a dialog's command. The dialog closes if that is accepted, and otherwise says why not.
template<class C>
void sendFrom(Dialog* dialog, Connection& connection, C command,
              const std::function<void(const typename C::Reply&)>& done = {})
{
    dialog->setBusy();
    connection.send(std::move(command), dialog, [dialog, done](const Result<typename C::Reply>& reply) {
        if (!reply)
            return dialog->refuse(reply.error().message);
        dialog->accept();
        if (done)
            done(*reply);
    });
}

/// Sends the command when the dialog's button, which reads `verb`, is pressed. Whatever is asked about first
/// deserves a second look.
template<class C>
void askBeforeSending(Dialog* dialog, const QString& verb, Connection& connection, C command)
{
    QObject::connect(dialog->addConfirmation(verb, Button::Grave), &QAction::triggered, dialog,
                     [dialog, &connection, command] { sendFrom(dialog, connection, command); });
    dialog->open();
}

/// Sends a command whose effect shows through updates. The banner says why, if it is refused.
template<class C>
void sendBeside(Banner* refusal, Connection& connection, C command)
{
    connection.send(std::move(command), refusal, [refusal](const Result<typename C::Reply>& reply) {
        refusal->displayError(reply ? QString() : reply.error().message);
    });
}

} // namespace belay
