belay_library(sources_sqlite LINKS domain SQLite::SQLite3)
