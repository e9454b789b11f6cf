belay_program(fake_mcp_server LINKS json_rpc Qt6::Network)
set_target_properties(fake_mcp_server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
