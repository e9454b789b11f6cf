belay_library(agent_views WIDGETS LINKS common_views)
