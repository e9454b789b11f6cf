belay_library(rules HOT LINKS protocol)
