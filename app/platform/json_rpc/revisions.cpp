#include "app/platform/json_rpc/revisions.h"

namespace belay::mcp {

QStringList handshakeRevisions()
{
    return {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
}

Json belayIdentity()
{
    return {{"name", "belay"}, {"version", BELAY_VERSION}};
}

const Json& metaIn(const Json& object, const char* key)
{
    return member(member(object, "_meta"), key);
}

} // namespace belay::mcp
