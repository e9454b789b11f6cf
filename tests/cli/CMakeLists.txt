belay_tests(LINKS test_mcp test_models RUNS belay fake_mcp_server)
