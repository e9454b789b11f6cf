belay_library(providers LINKS protocol net Qt6::Network)
