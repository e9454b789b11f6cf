belay_library(providers LINKS domain Qt6::Network)
