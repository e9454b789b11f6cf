find_path(BOOST_BEAST_INCLUDE_DIR boost/beast/http/parser.hpp REQUIRED)

belay_library(http HOT LINKS logging protocol Qt6::Network Qt6::WebSockets)
target_include_directories(http SYSTEM PRIVATE ${BOOST_BEAST_INCLUDE_DIR})
