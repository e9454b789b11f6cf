#pragma once

#include "models/client/connection.h"

namespace belay {

/// As it is shown once, when it is made.
struct SlackCode
{
    QString code;
    QString command; ///< What to type in Slack.

    static void fields(auto& self, auto field)
    {
        field("code", self.code);
        field("command", self.command);
    }
};

/// Makes a single-use code that links an account in Slack to the connection's person, and gives the engine its digest.
void makeSlackCode(Connection& connection, QObject* context, const Callback<SlackCode>& done);

} // namespace belay
