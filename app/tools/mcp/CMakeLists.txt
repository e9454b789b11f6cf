belay_library(mcp_client LINKS config json_rpc net process)
