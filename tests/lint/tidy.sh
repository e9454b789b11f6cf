#!/usr/bin/env bash
# Runs clang-tidy on one unit of build/lint, unless it has passed before with the very same inputs.
set -euo pipefail
unit=$1
passed=${XDG_CACHE_HOME:-$HOME/.cache}/belay-lint

inputs() {
    cat .clang-tidy "$0" tests/lint/own_code.cpp
    clang-tidy-14 --version
    # The packages' versions stand for the system's headers, which the compiler is told not to look for.
    dpkg-query --show '*-dev' 2>/dev/null || date +%s%N
    grep -F -- "$unit" build/lint/compile_commands.json
    g++ -nostdinc -MM -MG -MT '' -D'QT_VERSION_CHECK(...)=0' -I . "$unit" | sed 's/^://; s/\\$//' |
        { xargs sha256sum 2>/dev/null || true; }
}

key=$(inputs | sha256sum)
if [[ ! -e $passed/${key%% *} ]]; then
    clang-tidy-14 -p build/lint --quiet --load=build/lint/tests/lint/libown_code.so --checks=belay-own-code \
        --extra-arg=-fno-caret-diagnostics "$unit"
    mkdir -p "$passed"
    touch "$passed/${key%% *}"
fi
