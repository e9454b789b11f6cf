find_path(BOOST_MULTIPRECISION_INCLUDE_DIR boost/multiprecision/cpp_int.hpp REQUIRED)

belay_library(sources_relational HOT LINKS config)
target_include_directories(sources_relational SYSTEM PRIVATE ${BOOST_MULTIPRECISION_INCLUDE_DIR})
