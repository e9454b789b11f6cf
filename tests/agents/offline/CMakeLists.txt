belay_tests(LINKS offline test_rig workspace)
