add_subdirectory(driver)

belay_tests(LINKS test_serving providers test_mcp test_models RUNS fake_mcp_server belay conformance_client)
