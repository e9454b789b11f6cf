belay_library(client LINKS presentation)
