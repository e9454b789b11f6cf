belay_library(sources_sqlite LINKS sources_relational SQLite::SQLite3)
