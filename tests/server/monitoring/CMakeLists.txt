belay_tests(LINKS test_serving items RUNS belay)
