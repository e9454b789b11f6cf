belay_tests(LINKS test_mcp test_postgres test_rig RUNS fake_mcp_server)
belay_add_subfolders()
