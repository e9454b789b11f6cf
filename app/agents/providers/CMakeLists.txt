belay_library(providers HOT LINKS config net Qt6::Network)
