belay_library(test_serving LINKS test_rig access)
belay_unoptimised(test_serving)
