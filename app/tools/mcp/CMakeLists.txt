belay_library(mcp_client LINKS json_rpc net process)
