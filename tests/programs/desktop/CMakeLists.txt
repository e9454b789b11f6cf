belay_tests(WIDGETS LINKS test_postgres test_serving test_windows desktop RUNS belay)
