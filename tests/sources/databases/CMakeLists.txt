belay_tests(LINKS sheets test_postgres tools)
