belay_tests(LINKS domain)
