#pragma once

// What the tuned clique counters take. One returns nothing if the job does not suit it.

#include <cobble/graph/rows.hpp>
#include <cobble/graph/tasks.hpp>

#include <optional>

namespace cobble::graph::detail {

/// In an oriented graph each clique has exactly one rising order.
struct CliqueJob {
  [[nodiscard]] Choice choice(const char* kernel, const char* reason) const {
    return mining_choice(kernel, reason, dag.vertices, dag.entries, longest_row);
  }

  Adjacency dag;
  int longest_row;
  int size; ///< From 3.
};

template <GpuSpace Exec>
std::optional<Count> count_cliques_tuned(const Mining& /*call*/, const Exec& /*exec*/, const CliqueJob& /*job*/) {
  return std::nullopt;
}

} // namespace cobble::graph::detail
