belay_tests(LINKS mcp_protocol)
