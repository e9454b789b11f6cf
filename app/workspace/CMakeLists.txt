belay_library(workspace LINKS tools providers demo_resources SQLite::SQLite3)
