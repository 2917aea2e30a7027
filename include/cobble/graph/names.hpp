#pragma once

#include <cobble/base/index.hpp>

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace cobble::graph {

/// A vertex's dense index, from 0.
using Vertex = std::int32_t;

namespace detail {

using namespace cobble::detail; // NOLINT(google-build-using-namespace): this namespace would hide that one.

inline constexpr Index most_vertices = std::numeric_limits<Vertex>::max() - 1024; // Room for a lane past the end.

/// What a file called its vertices: texts, numbers, or if both are empty, the dense index plus `first`.
struct Names {
  [[nodiscard]] std::string operator[](Vertex vertex) const {
    const auto at = static_cast<std::size_t>(vertex);
    if (!texts.empty()) return texts[at];
    return std::to_string(numbers.empty() ? first + at : numbers[at]);
  }

  std::vector<std::string> texts;
  std::vector<std::uint64_t> numbers;
  std::uint64_t first = 0;
};

} // namespace detail
} // namespace cobble::graph
