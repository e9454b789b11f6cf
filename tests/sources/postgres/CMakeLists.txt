belay_tests(LINKS test_postgres tools RUNS belay)
