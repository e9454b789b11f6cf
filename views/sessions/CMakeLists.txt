belay_library(session_views WIDGETS LINKS common_views)
