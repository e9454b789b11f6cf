belay_library(records LINKS base)
