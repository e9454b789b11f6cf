#include "models/records/action_title.h"

#include "models/base/text.h"

namespace belay {

QString nameInWords(QString name)
{
    name.replace('_', ' ');
    return capitalised(name);
}

QString nameOfTool(const Action& action)
{
    // A foreign tool's name is shown as rules must spell it.
    const QString name = revealInvisible(action.action);
    return traitsOf(action.kind).hasForeignName ? name : nameInWords(name);
}

QString cardTitle(const Action& action)
{
    if (!action.title.isEmpty())
        return revealInvisible(action.title);
    return action.action == "edit_rows" ? revealInvisible(action.summary) : nameOfTool(action);
}

} // namespace belay
