belay_library(protocol LINKS records)
