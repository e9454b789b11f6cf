belay_program(belay-desktop WIDGETS LINKS desktop)
target_compile_definitions(belay-desktop PRIVATE BELAY_VERSION="${PROJECT_VERSION}")
