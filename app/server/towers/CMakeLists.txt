belay_library(towers LINKS remote rules config)
