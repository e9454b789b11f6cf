find_package(Qt6Keychain REQUIRED)
find_library(QRCODEGEN_LIBRARY qrcodegencpp REQUIRED)

belay_library(setup_views WIDGETS LINKS common_views Qt6Keychain::Qt6Keychain ${QRCODEGEN_LIBRARY})
