#include "app/server/access/hide_links.h"

#include <algorithm>
#include <string_view>

namespace belay {

void hideLinks(int argc, char** argv)
{
    constexpr std::string_view joined = "--attach=";
    for (int i = 1; i < argc; ++i) {
        const std::string_view word = argv[i];
        if (word.starts_with(joined))
            std::fill(argv[i] + joined.size(), argv[i] + word.size(), '*');
        else if (std::string_view(argv[i - 1]) == "--attach")
            std::fill_n(argv[i], word.size(), '*');
    }
}

} // namespace belay
