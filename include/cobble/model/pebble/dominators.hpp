#pragma once

#include <cobble/model/pebble/dag.hpp>

#include <limits>
#include <unordered_map>
#include <unordered_set>

namespace cobble::detail {

/// The fewest vertices that meet every path from an input to a set. By Menger's theorem that is the most such paths
/// with no vertex in common, which are found one at a time, backwards, each free to reroute those before it.
class DisjointPaths {
  using Vertex = model::Dag::Vertex;

public:
  DisjointPaths(const model::Dag& dag, const std::vector<Vertex>& ends) : dag_(dag), ends_(ends) {}

  /// Counting stops once it has passed `most`.
  Index count(Index most) {
    Index paths = 0;
    while (paths <= most && add_path()) ++paths;
    return paths;
  }

private:
  static constexpr Vertex none = std::numeric_limits<Vertex>::max();

  /// A path that arrives at `vertex` from its user `from`, or that starts there.
  struct Arrival {
    Vertex vertex;
    Vertex from;
    std::size_t cause; ///< The arrival that led to this one.
  };

  bool add_path() {
    std::vector<Arrival> arrivals;
    std::unordered_set<Vertex> left;
    std::vector<std::size_t> untried; // Depth first, since any input will do.
    const auto arrive = [&](const Arrival& arrival) {
      untried.push_back(arrivals.size());
      arrivals.push_back(arrival);
    };
    const auto leave = [&](Vertex vertex, std::size_t cause) {
      if (!left.insert(vertex).second) return;
      for (const Vertex operand : dag_.operands(vertex)) arrive({operand, vertex, cause});
      // Or the path that passes through this vertex gives it up, and goes on elsewhere from its user.
      if (user_.contains(vertex)) arrive({vertex, vertex, cause});
    };
    for (const Vertex end : ends_) arrive({end, none, none});
    while (!untried.empty()) {
      const std::size_t i = untried.back();
      untried.pop_back();
      const Vertex vertex = arrivals[i].vertex;
      const auto taken = user_.find(vertex);
      if (taken == user_.end() && dag_.is_input(vertex)) return reroute(arrivals, i);
      if (const Vertex next = taken == user_.end() ? vertex : taken->second; next != none) leave(next, i);
    }
    return false;
  }

  bool reroute(const std::vector<Arrival>& arrivals, std::size_t last) {
    for (std::size_t i = last; i != none; i = arrivals[i].cause) {
      if (arrivals[i].from == arrivals[i].vertex) {
        user_.erase(arrivals[i].vertex);
      } else {
        user_[arrivals[i].vertex] = arrivals[i].from;
      }
    }
    return true;
  }

  const model::Dag& dag_;
  const std::vector<Vertex>& ends_;
  std::unordered_map<Vertex, Vertex> user_; ///< For each vertex on a path, the next one towards its end.
};

} // namespace cobble::detail
