belay_library(test_support LINKS domain Qt6::Test SQLite::SQLite3)
target_compile_definitions(test_support PRIVATE BELAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                BELAY_PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

foreach(kind core widgets)
    add_library(test_main_${kind} STATIC main/${kind}.cpp)
    target_link_libraries(test_main_${kind} PUBLIC test_support)
    set_target_properties(test_main_${kind} PROPERTIES AUTOMOC OFF)
endforeach()
target_link_libraries(test_main_widgets PUBLIC Qt6::Widgets)

belay_add_subfolders()
