# Optimised like the product, since the linker may keep either copy of an inline function. `./dev bench` builds these.
add_compile_options(-O1)
set(BELAY_PCH pch)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

foreach(folder bare watch)
    add_subdirectory(${folder} EXCLUDE_FROM_ALL)
endforeach()
add_custom_target(bench DEPENDS belay belay-desktop bench_bare bench_watch)
