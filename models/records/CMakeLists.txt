belay_library(records HOT LINKS base)
