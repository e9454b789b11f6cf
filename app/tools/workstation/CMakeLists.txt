belay_library(workstation LINKS client process tools)
