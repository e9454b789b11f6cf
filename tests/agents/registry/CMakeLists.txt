belay_tests(LINKS registry test_rig)
