belay_library(store LINKS rules)
belay_add_subfolders()
