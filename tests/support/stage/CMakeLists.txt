belay_library(test_stage LINKS test_models host)
belay_unoptimised(test_stage)
