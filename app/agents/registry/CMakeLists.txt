belay_library(registry LINKS config offline workstation)
