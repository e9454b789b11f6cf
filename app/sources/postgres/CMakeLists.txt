find_package(PostgreSQL REQUIRED GLOBAL)
find_library(PG_QUERY_LIBRARY pg_query REQUIRED)

belay_library(sources_postgres HOT LINKS logging sources_relational PostgreSQL::PostgreSQL ${PG_QUERY_LIBRARY})
