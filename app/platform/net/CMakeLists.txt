belay_library(net LINKS protocol Qt6::Network)
