belay_library(registry LINKS workspace offline workstation)
