belay_tests(LINKS http json_rpc net process test_serving)
