belay_tests(WIDGETS LINKS test_serving test_windows RUNS belay)
