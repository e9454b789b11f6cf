belay_tests(LINKS sources)
