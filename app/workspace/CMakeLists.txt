belay_library(workspace LINKS tools providers)
