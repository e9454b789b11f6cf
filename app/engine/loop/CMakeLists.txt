belay_library(engine LINKS store client logging)
