belay_tests(LINKS test_mcp RUNS fake_mcp_server)
