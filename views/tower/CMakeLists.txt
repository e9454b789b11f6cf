belay_library(tower_views WIDGETS LINKS common_views)
