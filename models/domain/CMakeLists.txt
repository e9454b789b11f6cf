belay_library(domain)
target_compile_definitions(domain PUBLIC BELAY_VERSION="${PROJECT_VERSION}")
