belay_library(fuzz_targets LINKS mcp_protocol providers tools test_support)
