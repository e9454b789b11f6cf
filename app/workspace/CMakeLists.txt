belay_library(workspace LINKS mcp_protocol process remote tools providers demo_resources SQLite::SQLite3)
