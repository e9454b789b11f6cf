belay_library(fuzz_targets LINKS json_rpc providers tools test_support)
