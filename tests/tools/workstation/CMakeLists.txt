belay_tests(LINKS workstation)
