belay_library(fuzz_targets LINKS hooks json_rpc providers server sheets test_support workspace)
