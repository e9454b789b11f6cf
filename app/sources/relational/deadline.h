#pragma once

#include "app/sources/relational/failure.h"

#include <QDeadlineTimer>

#include <stop_token>

namespace belay::relational {

/// When a call has to end: at its time limit, or as soon as whoever asked for it no longer wants it.
struct Deadline
{
    Milliseconds limit;
    std::stop_token stop;
    QDeadlineTimer timer{limit};

    [[nodiscard]] bool hasPassed() const { return stop.stop_requested() || timer.hasExpired(); }
    [[nodiscard]] Error error() const
    {
        return stop.stop_requested() ? Error{ErrorCode::Conflict, "It was cancelled."} : pastTimeLimit(limit);
    }
};

} // namespace belay::relational
