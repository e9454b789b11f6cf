belay_add_subfolders()
belay_library(sources LINKS domain sources_postgres sources_service sources_sqlite SQLite::SQLite3)
