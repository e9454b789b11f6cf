belay_tests(LINKS process)
