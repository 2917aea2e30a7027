#pragma once

#include <cobble/base/index.hpp>

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace cobble::graph {

/// A vertex's dense index, from 0.
using Vertex = std::int32_t;

/// A row's index in a Multigraph, from 0.
using RowId = std::int32_t;

/// A vertex's label, from 0.
using Label = std::int32_t;

/// The arcs that join one vertex to another, as bits. An undirected edge is both.
using Link = std::uint8_t;
/// The bit of an arc to the neighbour.
inline constexpr Link arc_out = 1;
/// The bit of an arc from the neighbour.
inline constexpr Link arc_in = 2;
/// Both bits.
inline constexpr Link both_arcs = 3;

/// Is called on the host, now and then, with the share of a call's work that is done.
using Progress = std::function<void(double)>;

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
