belay_library(net LINKS logging protocol Qt6::Network)
