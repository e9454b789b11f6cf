belay_library(test_rig LINKS test_models host)
