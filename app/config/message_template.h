#pragma once

/// An action's title and its checks' messages, in which `{name}` and `{name.column}` stand for values, and `{{` and
/// `}}` for the braces themselves.

#include <QString>

#include <functional>
#include <vector>

namespace belay {

struct Placeholder
{
    QString name;
    QString column; ///< Empty for a parameter.
};

std::vector<Placeholder> placeholdersIn(const QString& text);

/// What `wording` gives is not looked at again.
QString filledIn(const QString& text, const std::function<QString(const Placeholder&)>& wording);

} // namespace belay
