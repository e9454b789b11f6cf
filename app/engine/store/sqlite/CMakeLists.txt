belay_library(store_sqlite LINKS store_sql SQLite::SQLite3)
