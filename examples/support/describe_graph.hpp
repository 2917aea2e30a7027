#pragma once

#include <cobble/graph.hpp>

#include <iostream>

namespace program {

/// Tells standard error the graph's size, and what was skipped or dropped on the way to it.
template <class Space> void describe(const std::string& source, const cobble::graph::Graph<Space>& graph) {
  for (const std::string& note : graph.notes()) std::cerr << source << ": " << note << '\n';
  std::cerr << source << ": " << graph.vertices() << " vertices, " << graph.edges() << " edges; dropped "
            << graph.dropped().self_loops << " self-loops and " << graph.dropped().repeats << " repeats\n";
}

} // namespace program
