belay_library(access LINKS server)
