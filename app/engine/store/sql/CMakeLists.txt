belay_library(store_sql LINKS logging store)
