#pragma once

#include "views/common/dialog.h"

namespace belay {

/// Asks for a database's password. It stays open until its owner accepts what was entered.
class PasswordDialog : public Dialog
{
    Q_OBJECT

public:
    PasswordDialog(const QString& address, QWidget* parent);

signals:
    void entered(const QString& password);
};

} // namespace belay
