find_package(Qt6 REQUIRED COMPONENTS Test)

if(CMAKE_BUILD_TYPE STREQUAL Release)
    # Optimising test code takes minutes and gains nothing.
    add_compile_options(-O0)
    add_link_options(-fuse-ld=lld)
    belay_precompiled_headers(test_pch)
endif()

belay_add_subfolders()
