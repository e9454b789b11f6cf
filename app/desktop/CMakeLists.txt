belay_program(belay-desktop WIDGETS LINKS shell access workspace)
target_compile_definitions(belay-desktop PRIVATE BELAY_VERSION="${PROJECT_VERSION}")
