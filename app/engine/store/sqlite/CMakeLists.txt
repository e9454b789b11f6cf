belay_library(store_sqlite LINKS logging store SQLite::SQLite3)
