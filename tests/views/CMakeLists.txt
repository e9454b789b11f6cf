belay_tests(WIDGETS LINKS test_towers test_serving test_windows test_mcp access RUNS fake_mcp_server belay belay-desktop)
belay_add_subfolders()
