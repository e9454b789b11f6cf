belay_library(base)
