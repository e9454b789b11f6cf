#pragma once

#include "models/base/result.h"

#include <type_traits>

namespace belay {

/// Only inside a `catch`. It logs the exception's type, and not its text, which may quote data.
Error reportException(const QString& place);

/// Calls `work`, which returns a Result or nothing. An exception becomes a line in the log and the error `Internal`.
/// `place` completes "Belay failed in", and holds no data.
template<class Work>
auto guarded(const QString& place, const Work& work)
    -> std::conditional_t<std::is_void_v<decltype(work())>, Result<>, decltype(work())>
{
    try {
        if constexpr (std::is_void_v<decltype(work())>) {
            work();
            return Done{};
        } else {
            return work();
        }
    } catch (...) {
        return reportException(place);
    }
}

/// The same for work that passes on its own result: `fail` gets the error if it throws instead.
void guarded(const QString& place, const auto& work, const auto& fail)
{
    if (const Result<> done = guarded(place, work); !done)
        fail(done.error());
}

} // namespace belay
