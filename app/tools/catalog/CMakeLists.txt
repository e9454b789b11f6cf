belay_library(tools LINKS sources)
