#include "views/setup/password_dialog.h"

#include "models/base/text.h"
#include "views/common/layout.h"

#include <QAction>
#include <QLineEdit>

namespace belay {

PasswordDialog::PasswordDialog(const QString& address, QWidget* parent)
    : Dialog("passwordDialog", tr("The database's password"), parent)
{
    addText(tr("This workspace is for %1. Its password goes to the system keychain if there is one, and to no file.")
                .arg(revealInvisible(address)));
    auto* password = new QLineEdit;
    password->setObjectName("databasePassword");
    password->setEchoMode(QLineEdit::Password);
    password->setTextMargins(space::xs, 0, space::xs, 0);
    addField(tr("Password"), password);
    password->setFocus();

    connect(addConfirmation(tr("Open")), &QAction::triggered, this, [this, password] {
        if (password->text().isEmpty())
            return refuse(tr("Type the password."));
        setBusy();
        emit entered(password->text());
    });
}

} // namespace belay
