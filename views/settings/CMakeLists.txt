belay_library(settings_views WIDGETS LINKS common_views)
