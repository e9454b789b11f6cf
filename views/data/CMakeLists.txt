belay_library(data_views WIDGETS LINKS common_views)
