# How every target is built. A folder is one static library, or one test program, made of the files in it
# and in those of its subfolders that have no CMakeLists.txt.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_AUTOMOC ON)
# Lets the linter run moc without compiling anything.
set(CMAKE_GLOBAL_AUTOGEN_TARGET ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Designated initialisers leave members out on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow=local -Wnon-virtual-dtor -Woverloaded-virtual -Werror
                    -Wno-missing-field-initializers)
add_compile_definitions(QT_NO_CAST_TO_ASCII QT_NO_NARROWING_CONVERSIONS_IN_CONNECT QT_NO_FOREACH
                        JSON_USE_IMPLICIT_CONVERSIONS=0)
include_directories(${PROJECT_SOURCE_DIR})
# Only code that works through every byte or row gains from this. The rest spends its time in Qt, and builds a fifth
# faster with the release preset's -O1.
set(BELAY_HOT_OPTIONS $<$<CONFIG:Release>:-O2>)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # Some of the warnings are GCC's, and ccache needs precompiled headers that are the same each time.
    add_compile_options(-Wno-unknown-warning-option "SHELL:-Xclang -fno-pch-timestamp")
endif()
if(BELAY_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()
if(BELAY_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_program(CCACHE ccache)
if(CCACHE)
    # Without these settings ccache refuses every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
    list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
         CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime CCACHE_DEPEND=1)
endif()

# Call it once Qt has been found.
function(belay_wrap_moc)
    get_target_property(moc Qt6::moc LOCATION)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/moc.sh.in ${PROJECT_BINARY_DIR}/moc.sh @ONLY)
endfunction()

# Shared headers: one for windows, so that other code never sees QtGui, and one for hot code, since GCC needs the same
# optimisation in a header as in its users. A folder that compiles with other options calls this again, for itself and
# the folders below it.
function(belay_precompiled_headers prefix)
    set(BELAY_PCH ${prefix} PARENT_SCOPE)
    set(core <QCoreApplication> <QDateTime> <QDir> <QObject> <QPointer> <QRegularExpression> <QStringList> <QThread>
             <QTimer> <nlohmann/json.hpp> <chrono> <deque> <functional> <map> <memory> <mutex> <optional> <set>
             <variant>)
    set(widgets <QApplication> <QBoxLayout> <QLabel> <QListView> <QPainter> <QPushButton> <QStyledItemDelegate>)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
    foreach(target ${prefix}_core ${prefix}_hot ${prefix}_widgets)
        add_library(${target} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
        set_target_properties(${target} PROPERTIES AUTOMOC OFF UNITY_BUILD OFF)
        target_link_libraries(${target} PRIVATE Qt6::Core nlohmann_json::nlohmann_json)
        target_precompile_headers(${target} PRIVATE ${core})
    endforeach()
    target_compile_options(${prefix}_hot PRIVATE ${BELAY_HOT_OPTIONS})
    target_link_libraries(${prefix}_widgets PRIVATE Qt6::Widgets)
    target_precompile_headers(${prefix}_widgets PRIVATE ${widgets})
endfunction()

function(belay_add_folder target use_widgets is_hot)
    file(GLOB files CONFIGURE_DEPENDS *.cpp *.h */*.cpp */*.h)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        file(GLOB others ${folder}/*)
        list(REMOVE_ITEM files ${others})
    endforeach()
    target_sources(${target} PRIVATE ${files})
    if(NOT BELAY_LINT)
        # CMake would add moc's code too late for the unity build, and it would read the folder's headers again.
        set(mocs ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/mocs_compilation.cpp)
        set_source_files_properties(${mocs} PROPERTIES GENERATED ON SKIP_AUTOGEN ON)
        target_sources(${target} PRIVATE ${mocs})
    endif()
    set_target_properties(${target} PROPERTIES AUTOMOC_EXECUTABLE ${PROJECT_BINARY_DIR}/moc.sh)
    target_link_libraries(${target} PUBLIC Qt6::Core nlohmann_json::nlohmann_json ${ARGN})
    if(use_widgets)
        target_link_libraries(${target} PUBLIC Qt6::Widgets)
        target_precompile_headers(${target} REUSE_FROM ${BELAY_PCH}_widgets)
    elseif(is_hot)
        target_compile_options(${target} PRIVATE ${BELAY_HOT_OPTIONS})
        target_precompile_headers(${target} REUSE_FROM ${BELAY_PCH}_hot)
    else()
        target_precompile_headers(${target} REUSE_FROM ${BELAY_PCH}_core)
    endif()
endfunction()

# belay_library(NAME [WIDGETS] [HOT] [LINKS library...])
function(belay_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "WIDGETS;HOT" "" LINKS)
    add_library(${name} STATIC)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
    belay_add_folder(${name} ${arg_WIDGETS} ${arg_HOT} ${arg_LINKS})
endfunction()

# belay_program(NAME [WIDGETS] [LINKS library...])
function(belay_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg WIDGETS "" LINKS)
    add_executable(${name})
    belay_add_folder(${name} ${arg_WIDGETS} FALSE ${arg_LINKS})
    # Qt's own flags would otherwise differ between a program and the precompiled header.
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${name} PRIVATE -fPIC)
endfunction()

# Of the copies of an inline function, the linker keeps the first. These libraries have the best optimised ones.
function(belay_link_hot_code_first program)
    foreach(library base records store)
        target_link_options(${program} PRIVATE $<TARGET_OBJECTS:${library}>)
    endforeach()
endfunction()

# belay_tests([WIDGETS] [LINKS library...] [RUNS program...])
# Builds tests/A/B as A_B_tests, and gives ctest one test, A/B/NAME, for each NAME_test.cpp.
function(belay_tests)
    cmake_parse_arguments(PARSE_ARGV 0 arg WIDGETS "" "LINKS;RUNS")
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
    string(REPLACE / _ program ${folder}_tests)
    if(arg_WIDGETS)
        belay_program(${program} WIDGETS LINKS test_main_widgets ${arg_LINKS})
    else()
        belay_program(${program} LINKS test_main_core ${arg_LINKS})
    endif()
    # This warns of local types in what GCC takes for a header, which in a unity build is every file.
    target_compile_options(${program} PRIVATE -Wno-subobject-linkage)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    if(arg_RUNS)
        add_dependencies(${program} ${arg_RUNS})
    endif()

    file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.cpp)
    foreach(file IN LISTS files)
        string(REGEX REPLACE "_test\\.cpp$" "" name ${file})
        add_test(NAME ${folder}/${name} COMMAND ${program} ${name})
        set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 1200)
        if(arg_WIDGETS)
            # Windows share one display, and with it the keyboard focus.
            set_tests_properties(${folder}/${name} PROPERTIES RESOURCE_LOCK display)
        endif()
    endforeach()
endfunction()

# Adds every folder below this one that has a CMakeLists.txt.
function(belay_add_subfolders)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()
