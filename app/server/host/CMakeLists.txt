belay_library(host LINKS agents towers)
