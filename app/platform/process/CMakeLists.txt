belay_library(process LINKS protocol)
target_compile_definitions(process PRIVATE BELAY_SANITIZED=$<BOOL:${BELAY_SANITIZE}>)
