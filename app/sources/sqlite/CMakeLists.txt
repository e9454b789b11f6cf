belay_library(sources_sqlite HOT LINKS sources_relational SQLite::SQLite3)
