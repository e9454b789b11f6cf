belay_tests(RUNS belay)
