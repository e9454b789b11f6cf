#pragma once

#include "models/client/connection.h"
#include "views/common/dialog.h"

namespace belay {

/// Shows the single-use code that links an account in Slack to this person.
class SlackDialog : public Dialog
{
    Q_OBJECT

public:
    SlackDialog(Connection& connection, QWidget* parent);
};

} // namespace belay
