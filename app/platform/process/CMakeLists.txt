belay_library(process LINKS protocol)
