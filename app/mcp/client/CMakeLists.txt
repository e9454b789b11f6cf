belay_library(mcp_client LINKS mcp_protocol net process)
