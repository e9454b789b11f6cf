belay_tests(LINKS test_towers test_serving RUNS belay)
