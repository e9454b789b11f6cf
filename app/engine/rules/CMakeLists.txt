belay_library(rules LINKS presentation)
