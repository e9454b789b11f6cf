#pragma once

#include <QStringList>

#include <vector>

namespace belay {

class Invocation;

struct Option
{
    QString name;  ///< Without the dashes.
    QString value; ///< What the help calls its value, such as "FILE". Empty for a flag.
    QString help;
    bool repeats = false; ///< It may be given more than once.
};

/// One thing that `belay` can do. The parser and the help both follow from it.
struct Verb
{
    QString name; ///< One word or two, as in "actions approve".
    /// Such as "ID". One in brackets may be left out, and one that ends in "..." takes all remaining words.
    QStringList operands;
    QString summary;
    std::vector<Option> options; ///< Besides those that every verb takes.
    /// Runs on the event loop. It, or a callback that it leaves, must end the invocation.
    void (*run)(Invocation&) = nullptr;
    bool attaches = true; ///< Whether it takes `--attach`.
    QString details;      ///< A paragraph for its own help.
};

using Verbs = std::vector<Verb>;

/// In the order of the help.
Verbs allVerbs();

// Each is in the file of that name.
Verbs initVerbs();
Verbs checkVerbs();
Verbs demoVerbs();
Verbs askVerbs();
Verbs actionsVerbs();
Verbs decisionsVerbs();
Verbs discussionVerbs();
Verbs importVerbs();
Verbs sessionsVerbs();
Verbs archiveVerbs();
Verbs towerVerbs();
Verbs controlVerbs();
Verbs agentsVerbs();
Verbs compareVerbs();
Verbs dashboardsVerbs();
Verbs automationsVerbs();
Verbs auditVerbs();
Verbs backupVerbs();
Verbs storeVerbs();
Verbs tokensVerbs();
Verbs slackVerbs();
Verbs loginVerbs();
Verbs rulesVerbs();
Verbs serveVerbs();
Verbs mcpVerbs();
Verbs hookVerbs();
Verbs shellVerbs();

} // namespace belay
