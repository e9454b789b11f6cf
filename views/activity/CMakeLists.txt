belay_library(activity_views WIDGETS LINKS common_views)
