belay_tests(LINKS test_towers items test_stage)
