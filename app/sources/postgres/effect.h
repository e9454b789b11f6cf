#pragma once

#include "app/sources/postgres/capture.h"
#include "app/sources/postgres/id_meter.h"

namespace belay::postgres {

/// A statement of a plan that the guard has let through.
struct Effect
{
    Statement statement;
    Reach reach;
};

/// Has the server plan the statement, which checks names, types and rights, and runs nothing.
void compileStatement(Connection& connection, const Statement& statement, const Json& values);

/// Runs effects within a capture, and ends one as soon as it has more rows than it may.
struct EffectRunner
{
    Connection& connection;
    const Schema& schema;
    Capture& capture;
    int maxRows = 0;
    IdMeter* meter = nullptr; ///< For a preview. What has been approved may have the ids that it needs.

    /// Gives the first two rows that it returns.
    [[nodiscard]] Rows run(const Effect& effect, const Json& values) const;

private:
    [[noreturn]] void refuseSize(const Effect& effect) const;
};

} // namespace belay::postgres
