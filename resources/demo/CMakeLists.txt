# Qt passes a static library's resources on to every program that links it, however indirectly.
add_library(demo_resources STATIC ${PROJECT_BINARY_DIR}/empty.cpp)
set_target_properties(demo_resources PROPERTIES AUTOMOC OFF UNITY_BUILD OFF)
target_link_libraries(demo_resources PUBLIC Qt6::Core)
qt_add_resources(demo_resources demo PREFIX /demo FILES belay.json demo.sql
    agents/hacker.json agents/planner.json agents/safecracker.json)
