#pragma once

#include "app/engine/loop/adapters.h"

namespace belay {

/// The input that ends the same step with this error. None for an input that ends no step.
std::optional<Input> failureOf(const Input& result, const Error& error);

/// Decides an input that nobody waits for, so a refusal goes to the log. If the rules throw or break an
/// invariant, its step fails instead. False if that cannot be decided either.
bool absorbResult(Change& change, const Input& result, const Context& context, const Configuration& files);

} // namespace belay
