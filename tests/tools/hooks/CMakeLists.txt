belay_tests(LINKS hooks test_serving RUNS belay)
