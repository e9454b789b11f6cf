belay_program(belay LINKS access agents client offline providers registry tools workspace)
target_compile_definitions(belay PRIVATE BELAY_VERSION="${PROJECT_VERSION}")
