belay_library(approval_views WIDGETS LINKS common_views)
