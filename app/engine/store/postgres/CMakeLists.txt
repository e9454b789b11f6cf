find_package(PostgreSQL REQUIRED GLOBAL)

belay_library(store_postgres LINKS store_sqlite PostgreSQL::PostgreSQL)
