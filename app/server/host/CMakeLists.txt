find_library(PROMETHEUS_LIBRARY prometheus-cpp-core REQUIRED)

belay_library(host LINKS agents store_location towers ${PROMETHEUS_LIBRARY})
