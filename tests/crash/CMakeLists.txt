add_subdirectory(tripwire)
belay_tests(LINKS test_postgres test_serving RUNS belay tripwire)
target_compile_definitions(crash_tests PRIVATE BELAY_TRIPWIRE="$<TARGET_FILE:tripwire>"
                                               BELAY_SANITIZED=$<BOOL:${BELAY_SANITIZE}>)
