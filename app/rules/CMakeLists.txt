belay_library(rules LINKS domain)
