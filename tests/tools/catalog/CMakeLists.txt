belay_tests(LINKS tools)
