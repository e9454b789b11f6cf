belay_library(agents LINKS engine mcp_client registry offline sheets workspace)
