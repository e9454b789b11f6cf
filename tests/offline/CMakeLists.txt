belay_tests(LINKS offline tools workspace)
