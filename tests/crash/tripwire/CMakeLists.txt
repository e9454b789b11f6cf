add_library(tripwire MODULE tripwire.cpp)
set_target_properties(tripwire PROPERTIES AUTOMOC OFF)
# It runs before a sanitiser has started.
target_compile_options(tripwire PRIVATE -fno-sanitize=all)
target_link_options(tripwire PRIVATE -fno-sanitize=all)
