#pragma once

#include <QString>

namespace belay {

struct SlackConfig
{
    QString botToken;
    QString appToken; ///< Only buttons need it.
    QString channel;
    bool buttons = false;
    int rows = 0;    ///< How many of a card's rows its message shows.
    QString baseUrl; ///< Of the Web API, ending in a slash.

    friend bool operator==(const SlackConfig&, const SlackConfig&) = default;
};

} // namespace belay
