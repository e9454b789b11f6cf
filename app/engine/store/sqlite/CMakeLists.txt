belay_library(store_sqlite HOT LINKS store_sql SQLite::SQLite3)
