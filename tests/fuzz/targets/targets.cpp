#include "tests/fuzz/targets/targets.h"

#include "tests/support/testing.h"

namespace belay::test {

FuzzTargets fuzzTargets()
{
    FuzzTargets all;
    for (const auto part :
         {agentTargets, cardTargets, dashboardTargets, peopleTargets, settingTargets, sheetTargets, streamTargets})
        all.merge(part());
    return all;
}

void require(bool holds, const char* breach)
{
    if (!holds)
        abortTest(breach);
}

} // namespace belay::test
