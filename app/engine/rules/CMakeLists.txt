belay_library(rules LINKS protocol)
