belay_library(agents LINKS engine registry offline)
