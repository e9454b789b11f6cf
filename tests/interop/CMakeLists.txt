add_subdirectory(driver)

belay_tests(LINKS providers test_mcp test_models RUNS conformance_client)
