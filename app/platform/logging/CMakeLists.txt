belay_library(logging LINKS base)
