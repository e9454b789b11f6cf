belay_program(fuzzer LINKS fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
