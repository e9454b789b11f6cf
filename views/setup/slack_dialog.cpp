#include "views/setup/slack_dialog.h"

#include "models/client/slack_code.h"

#include <QLineEdit>

namespace belay {

SlackDialog::SlackDialog(Connection& connection, QWidget* parent)
    : Dialog("slackDialog", tr("Link your Slack account"), parent)
{
    auto* command = new QLineEdit;
    command->setObjectName("slackCommand");
    command->setReadOnly(true);
    addText(tr("Whoever types this in Slack within ten minutes can approve and reject there as you. It works once, and "
               "only if this workspace has Slack's buttons on."));
    addField(tr("Type this in Slack"), command);
    makeSlackCode(connection, this, [this, command](const Result<SlackCode>& code) {
        if (!code)
            return refuse(code.error().message);
        command->setText(code->command);
        command->setFocus();
        command->selectAll();
    });
}

} // namespace belay
