belay_tests(LINKS rules)
