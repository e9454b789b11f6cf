belay_tests(LINKS test_rig RUNS belay)
