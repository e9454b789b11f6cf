belay_library(host LINKS client workspace)
