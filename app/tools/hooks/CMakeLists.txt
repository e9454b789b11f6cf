belay_library(hooks LINKS workstation)
