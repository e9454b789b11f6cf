belay_library(test_postgres LINKS test_support PostgreSQL::PostgreSQL)
