belay_library(items LINKS client)
