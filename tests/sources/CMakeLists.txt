belay_add_subfolders()
