belay_library(common_views WIDGETS LINKS theme items)
