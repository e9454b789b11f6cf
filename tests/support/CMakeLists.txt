belay_library(test_support LINKS protocol Qt6::Test SQLite::SQLite3)
target_compile_definitions(test_support PRIVATE BELAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                BELAY_PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")


belay_add_subfolders()
