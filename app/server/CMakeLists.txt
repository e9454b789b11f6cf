belay_library(server LINKS host remote)
