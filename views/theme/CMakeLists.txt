belay_library(theme WIDGETS LINKS icons Qt6::Svg)
