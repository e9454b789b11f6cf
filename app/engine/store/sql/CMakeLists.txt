belay_library(store_sql HOT LINKS logging store)
