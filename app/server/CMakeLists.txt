belay_library(server LINKS host json_rpc remote)
belay_add_subfolders()
