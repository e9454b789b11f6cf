belay_library(providers LINKS config net Qt6::Network)
