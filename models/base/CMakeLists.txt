belay_library(base)
target_compile_definitions(base PUBLIC BELAY_VERSION="${PROJECT_VERSION}")
