belay_library(sources_relational LINKS domain)
