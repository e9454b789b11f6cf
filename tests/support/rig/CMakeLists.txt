belay_library(test_rig LINKS test_models test_postgres host)
