find_package(Qt6 6.4 REQUIRED COMPONENTS Charts)

belay_library(dashboard_views WIDGETS LINKS common_views Qt6::Charts)
