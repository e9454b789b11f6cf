belay_tests(LINKS engine)
