belay_program(bench_engine LINKS host)
