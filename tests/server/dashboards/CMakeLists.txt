belay_tests(LINKS test_serving test_stage items RUNS belay)
