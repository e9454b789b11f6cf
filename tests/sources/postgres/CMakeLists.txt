belay_tests(LINKS store_location test_postgres tools RUNS belay)
