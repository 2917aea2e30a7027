#pragma once

#include <cobble/version.hpp>

#include <cstdint>

namespace cobble {

/// Every extent, stride and position: signed, and 64 bits wide on every back end.
using Index = std::int64_t;

namespace detail {

template <class T> inline constexpr Index bytes_of = static_cast<Index>(sizeof(T));

constexpr Index ceil_div(Index value, Index divisor) { return value / divisor + (value % divisor > 0 ? 1 : 0); }

constexpr Index round_up(Index value, Index multiple) { return ceil_div(value, multiple) * multiple; }

/// The length of the fewest equal parts, each at most `most`, that cover `total`, which is above 0.
constexpr Index even_part(Index total, Index most) { return ceil_div(total, ceil_div(total, most)); }

} // namespace detail
} // namespace cobble
