find_package(Qt6 REQUIRED COMPONENTS Test)

belay_add_subfolders()
