belay_library(test_serving LINKS test_rig access)
