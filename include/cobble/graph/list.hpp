#pragma once

// Streams matches to the host. When a batch fills, each lane group stops where it is and goes on in the next launch.

#include <cobble/graph/search/prepare.hpp>

namespace cobble::graph {

/// `matches(row, i)` is the graph's vertex that matches the pattern's vertex i.
using Matches = Kokkos::View<const Vertex**, Kokkos::LayoutRight, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

/// Fields keep this order.
struct ListOptions {
  Path path = Path::automatic;  ///< Which kernels it may take.
  bool induced = false;         ///< As in MatchOptions.
  Index batch = Index{1} << 18; ///< The most matches in a batch.
  Progress progress = {};       ///< Told how much is done.
  bool embeddings = false;      ///< As in MatchOptions.
  Report* report = nullptr;     ///< If given, it gets what was done.
};

namespace detail {

struct ListSink {
  static constexpr bool pauses = true;
  static constexpr bool takes_batches = false;

  template <class Team, class Conditions>
  KOKKOS_FUNCTION Next take(const Team& team, Leaf<Conditions>& leaf, Tally& /*tally*/) const {
    for (Set& left = leaf.candidates; left.size > 0; left = left.without_first(smaller(left.size, Team::lanes))) {
      const bool is_match = team.lane() < left.size && leaf.admits(left.data[team.lane()]);
      const LaneMask found = team.ballot(is_match);
      if (found == 0) continue;
      const Index first = team.lane() == 0 ? Kokkos::atomic_fetch_add(claimed, Index{count_bits(found)}) : 0;
      const Index row = team.shuffle(first, 0) + count_bits(found & ((LaneMask{1} << team.lane()) - 1));
      if (is_match && row < capacity) {
        const Match match = leaf.match(left.data[team.lane()]);
        for (int i = 0; i < match.size(); ++i) rows[row * match.size() + i] = match[i];
      }
      if (const LaneMask unwritten = team.ballot(is_match && row >= capacity); unwritten != 0) {
        left = left.without_first(lowest_bit(unwritten));
        return Next::launch;
      }
    }
    return Next::leaf;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_full() const { return *static_cast<volatile Index*>(claimed) >= capacity; }

  Vertex* rows;
  Index capacity;
  Index* claimed; ///< While it is below the capacity, no group stops.
};

inline void check_batch(const char* call, Index batch) {
  if (batch < 1 || batch > Index{1} << 31) fail(call, "a batch holds from 1 to 2^31 matches, not ", batch);
}

/// Room on the device for `width` numbers of each match in a batch, and their copy on the host.
template <class Exec> class Batch {
public:
  Batch(const Exec& exec, Index capacity, Index width)
      : exec_(exec), width_(width), on_device_(exec, capacity * width) {}

  [[nodiscard]] Vertex* data() const { return on_device_.data(); }

  Matches first(Index count) {
    on_host_.resize(static_cast<std::size_t>(count * width_));
    copy_and_wait(exec_, on_device_.data(), on_host_.data(), count * width_);
    return Matches(on_host_.data(), static_cast<std::size_t>(count), static_cast<std::size_t>(width_));
  }

private:
  const Exec& exec_;
  Index width_;
  Workspace<Vertex, Exec> on_device_;
  std::vector<Vertex> on_host_;
};

/// False once the user wants no more.
template <class OnBatch, class AnyMatches> bool deliver(OnBatch& on_batch, const AnyMatches& matches) {
  if constexpr (std::is_void_v<decltype(on_batch(matches))>) {
    on_batch(matches);
    return true;
  } else {
    return on_batch(matches);
  }
}

template <class Exec, class Space, class Asked, class OnBatch>
void list_matches(const Exec& exec, const Graph<Space>& whole, const Asked& asked, OnBatch& on_batch,
                  const ListOptions& options) {
  const Mining call("graph::list", options);
  check_batch(call.name, options.batch);
  const auto stream = [&](const auto& search, const Program& program) {
    Batch<Exec> batch(exec, options.batch, program.size());
    const Workspace<Index, Exec> claimed(exec, 1);
    tallied_while(call, exec, search.tasks(), [&](const Tasks& tasks) {
      for (Index wanted = Limits<Index>::top; wanted >= options.batch;) {
        Traits<Exec>::Runtime::zero(exec, claimed.data(), sizeof(Index));
        search.launch(tasks, {batch.data(), options.batch, claimed.data()});
        wanted = value_at(exec, claimed.data());
        if (wanted > 0 && !deliver(on_batch, batch.first(smaller(wanted, options.batch)))) return false;
      }
      return true;
    });
  };
  const auto& graph = reachable_parts<Exec>(whole);
  with_search<ListSink, ConditionsOf<Asked>>(call, exec, graph, question_for(call.name, graph, Query{asked}, options),
                                             Goal::visit, stream);
}

} // namespace detail

/// Calls `on_batch(Matches)` on the host until each subgraph has been in one batch, or until it returns false. A
/// batch is never empty, and lasts until the function returns. The order is not fixed.
template <ExecutionSpace Exec, class Space, std::invocable<const Matches&> OnBatch>
void list(const Exec& exec, const Graph<Space>& graph, const Pattern& pattern, OnBatch on_batch,
          const ListOptions& options = {}) {
  detail::list_matches(exec, graph, pattern, on_batch, options);
}

/// The same for a query.
template <ExecutionSpace Exec, class Space, std::same_as<Query> Q, std::invocable<const Matches&> OnBatch>
void list(const Exec& exec, const Graph<Space>& graph, const Q& query, OnBatch on_batch,
          const ListOptions& options = {}) {
  detail::list_matches(exec, graph, query, on_batch, options);
}

} // namespace cobble::graph
