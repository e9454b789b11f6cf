belay_library(store LINKS logging rules SQLite::SQLite3)
