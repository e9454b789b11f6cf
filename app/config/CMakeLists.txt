belay_library(config LINKS json_rpc process remote)
