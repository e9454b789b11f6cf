belay_library(access LINKS host)
