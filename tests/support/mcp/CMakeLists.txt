belay_library(test_mcp LINKS mcp_client test_support)
