belay_library(client LINKS domain)
