belay_tests(LINKS net)
