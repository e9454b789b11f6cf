belay_library(test_stage LINKS test_rig)
