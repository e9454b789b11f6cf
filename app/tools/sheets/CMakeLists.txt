find_package(ICU REQUIRED COMPONENTS uc i18n GLOBAL)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

belay_library(sheets LINKS tools ICU::i18n ICU::uc ${CSV_LIBRARY} ${ZIP_LIBRARY})
