find_path(BOOST_BEAST_INCLUDE_DIR boost/beast/http/parser.hpp REQUIRED)

belay_library(net HOT LINKS logging protocol Qt6::Network)
target_include_directories(net SYSTEM PRIVATE ${BOOST_BEAST_INCLUDE_DIR})
