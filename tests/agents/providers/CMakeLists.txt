belay_tests(LINKS providers test_models)
