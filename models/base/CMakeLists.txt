find_library(NETTLE_LIBRARY nettle REQUIRED)

belay_library(base HOT LINKS ${NETTLE_LIBRARY})
