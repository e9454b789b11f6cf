belay_library(desktop WIDGETS LINKS shell access workspace registry)
belay_add_subfolders()
