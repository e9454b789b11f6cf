belay_tests(LINKS test_postgres test_rig test_mcp test_models RUNS belay fake_mcp_server)
