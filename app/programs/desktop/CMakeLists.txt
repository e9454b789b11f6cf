belay_library(desktop WIDGETS LINKS shell access config registry)
belay_add_subfolders()
