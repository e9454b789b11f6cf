belay_library(test_stage LINKS test_rig)
belay_unoptimised(test_stage)
