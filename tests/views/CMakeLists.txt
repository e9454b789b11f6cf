belay_tests(WIDGETS LINKS test_towers test_serving test_windows access RUNS belay belay-desktop)
