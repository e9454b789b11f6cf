belay_tests(LINKS config)
