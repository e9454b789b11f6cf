belay_library(store LINKS rules SQLite::SQLite3)
