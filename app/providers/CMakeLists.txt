belay_library(providers LINKS domain net Qt6::Network)
