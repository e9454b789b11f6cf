belay_library(workspace LINKS config tools workstation demo_resources SQLite::SQLite3)
