belay_library(agents LINKS workspace offline)
