belay_library(json_rpc LINKS protocol)
target_compile_definitions(json_rpc PRIVATE BELAY_VERSION="${PROJECT_VERSION}")
