belay_tests(LINKS items test_stage)
