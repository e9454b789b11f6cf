belay_tests(LINKS test_serving RUNS belay)
