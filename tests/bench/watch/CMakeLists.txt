add_library(bench_watch MODULE watch.cpp)
target_link_libraries(bench_watch PRIVATE Qt6::Widgets)
set_target_properties(bench_watch PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench/generic)
