belay_library(remote LINKS client http net)
target_compile_definitions(remote PRIVATE BELAY_PRODUCT_VERSION="${PROJECT_VERSION}")
