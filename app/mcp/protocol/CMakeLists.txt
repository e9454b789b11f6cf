belay_library(mcp_protocol LINKS domain)
target_compile_definitions(mcp_protocol PRIVATE BELAY_VERSION="${PROJECT_VERSION}")
