belay_tests(LINKS workspace)
