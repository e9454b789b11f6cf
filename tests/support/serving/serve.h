#pragma once

#include "tests/support/program.h"
#include "tests/support/rig/rig.h"

namespace belay::test {

/// The real `belay serve`, on a free port.
struct Serve
{
    explicit Serve(const Rig& rig, const QStringList& more = {}, const ProgramOptions& options = {});

    [[nodiscard]] int port() const;
    [[nodiscard]] QString token() const;

    Program program;
    QString link;
};

} // namespace belay::test
