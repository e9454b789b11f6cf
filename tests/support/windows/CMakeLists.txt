belay_library(test_windows WIDGETS LINKS test_stage shell)
