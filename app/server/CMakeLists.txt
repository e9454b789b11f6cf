belay_library(server LINKS mcp_server host remote)
