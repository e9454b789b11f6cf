belay_library(offline LINKS providers)
