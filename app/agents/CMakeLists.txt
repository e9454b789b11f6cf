belay_library(agents LINKS engine workspace offline)
