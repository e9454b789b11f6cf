find_library(CJOSE_LIBRARY cjose REQUIRED)

belay_library(server LINKS ${CJOSE_LIBRARY} host json_rpc remote)
belay_add_subfolders()
