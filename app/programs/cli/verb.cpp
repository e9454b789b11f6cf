#include "app/programs/cli/verb.h"

#include "app/programs/cli/game.h"

namespace belay {

Verbs allVerbs()
{
    Verbs all;
    for (const Verbs& group :
         {initVerbs(),      checkVerbs(),      demoVerbs(),   askVerbs(),        compareVerbs(),     actionsVerbs(),
          decisionsVerbs(), discussionVerbs(), importVerbs(), rulesVerbs(),      sessionsVerbs(),    controlVerbs(),
          gameVerbs(),      archiveVerbs(),    agentsVerbs(), dashboardsVerbs(), automationsVerbs(), towerVerbs(),
          auditVerbs(),     backupVerbs(),     storeVerbs(),  tokensVerbs(),     loginVerbs(),       slackVerbs(),
          serveVerbs(),     mcpVerbs(),        hookVerbs(),   shellVerbs()})
        all.insert(all.end(), group.begin(), group.end());
    return all;
}

} // namespace belay
