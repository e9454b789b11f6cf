belay_program(bench_bare WIDGETS)
