belay_tests(WIDGETS LINKS test_windows access RUNS belay belay-desktop)
