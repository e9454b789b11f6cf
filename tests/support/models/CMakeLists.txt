belay_library(test_models LINKS providers test_support Qt6::Network)
