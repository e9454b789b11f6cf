belay_program(belay LINKS access agents client hooks mcp_client offline providers registry tools config)
belay_link_hot_code_first(belay)
target_compile_definitions(belay PRIVATE BELAY_VERSION="${PROJECT_VERSION}")
