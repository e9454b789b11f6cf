find_package(Qt6Keychain REQUIRED)

belay_library(setup_views WIDGETS LINKS common_views Qt6Keychain::Qt6Keychain)
