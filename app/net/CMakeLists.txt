belay_library(net LINKS domain Qt6::Network)
