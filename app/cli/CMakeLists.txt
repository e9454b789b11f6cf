belay_program(belay LINKS access agents client hooks mcp_client offline providers registry tools workspace)
target_compile_definitions(belay PRIVATE BELAY_VERSION="${PROJECT_VERSION}")
