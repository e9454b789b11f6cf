belay_tests(LINKS test_models RUNS belay)
