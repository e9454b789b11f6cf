belay_library(workspace LINKS remote tools providers demo_resources SQLite::SQLite3)
