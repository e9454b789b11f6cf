belay_library(presentation LINKS protocol)
