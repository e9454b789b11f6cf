belay_tests(LINKS test_serving RUNS belay)
belay_add_subfolders()
