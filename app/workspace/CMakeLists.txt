belay_library(workspace LINKS mcp_protocol process remote tools workstation providers demo_resources SQLite::SQLite3)
