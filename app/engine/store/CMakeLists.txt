belay_library(store HOT LINKS rules)
belay_add_subfolders()
