belay_library(host LINKS agents store_sqlite towers)
