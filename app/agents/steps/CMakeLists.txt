belay_library(agents LINKS engine mcp_client registry offline presentation sheets workspace)
