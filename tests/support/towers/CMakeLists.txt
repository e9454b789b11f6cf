belay_library(test_towers LINKS test_rig Qt6::Network)
