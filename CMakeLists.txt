cmake_minimum_required(VERSION 3.25)
project(Belay VERSION 0.2.0 DESCRIPTION "An operations console for LLM agents" LANGUAGES CXX)

include(packaging/cmake/targets.cmake)
option(BUILD_TESTING "Build the tests" ON)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network WebSockets Widgets Svg)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(SQLite3 3.40 REQUIRED)

belay_wrap_moc()
belay_precompiled_headers(pch)

add_subdirectory(resources)
add_subdirectory(models)
add_subdirectory(views)
add_subdirectory(app)
add_subdirectory(packaging)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
