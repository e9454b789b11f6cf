belay_tests(LINKS http test_serving)
