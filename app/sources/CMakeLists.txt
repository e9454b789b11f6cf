belay_add_subfolders()
belay_library(sources LINKS protocol sources_postgres sources_service sources_sqlite SQLite::SQLite3)
