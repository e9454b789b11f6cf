belay_program(belay-desktop WIDGETS LINKS desktop)
belay_link_hot_code_first(belay-desktop)
target_compile_definitions(belay-desktop PRIVATE BELAY_VERSION="${PROJECT_VERSION}")
