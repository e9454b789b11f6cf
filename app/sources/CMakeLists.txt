belay_library(sources LINKS domain SQLite::SQLite3)
