belay_library(config LINKS json_rpc process remote tools workstation providers demo_resources SQLite::SQLite3)
