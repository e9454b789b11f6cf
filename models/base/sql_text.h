#pragma once

/// Names and text as every database's SQL quotes them.

#include <QString>

namespace belay {

inline QString sqlName(QString name)
{
    return '"' + name.replace('"', R"("")") + '"';
}

inline QString sqlText(QString text)
{
    return '\'' + text.replace('\'', "''") + '\'';
}

} // namespace belay
