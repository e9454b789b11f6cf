belay_tests(LINKS sources SQLite::SQLite3)
