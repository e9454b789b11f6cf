#pragma once

#include <variant>

namespace belay {

/// A variant of so many types that copying and moving it take seconds to compile. Declare it as an `extern template`,
/// and one source file does that for all.
template<class Variant>
struct LargeVariant : Variant
{
    using Variant::Variant;

    LargeVariant();
    LargeVariant(const LargeVariant& other);
    LargeVariant(LargeVariant&& other) noexcept;
    LargeVariant& operator=(const LargeVariant& other);
    LargeVariant& operator=(LargeVariant&& other) noexcept;
    ~LargeVariant();
};

template<class Variant>
LargeVariant<Variant>::LargeVariant() = default;
template<class Variant>
LargeVariant<Variant>::LargeVariant(const LargeVariant& other) = default;
template<class Variant>
LargeVariant<Variant>::LargeVariant(LargeVariant&& other) noexcept = default;
template<class Variant>
LargeVariant<Variant>& LargeVariant<Variant>::operator=(const LargeVariant& other) = default;
template<class Variant>
LargeVariant<Variant>& LargeVariant<Variant>::operator=(LargeVariant&& other) noexcept = default;
template<class Variant>
LargeVariant<Variant>::~LargeVariant() = default;

} // namespace belay
