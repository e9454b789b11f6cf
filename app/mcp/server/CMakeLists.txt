belay_library(mcp_server LINKS mcp_protocol client)
