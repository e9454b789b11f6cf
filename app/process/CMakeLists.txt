belay_library(process LINKS domain)
