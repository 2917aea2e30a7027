#pragma once

// The 36 motifs of three rows in time order on two or three vertices (Paranjape, Benson and Leskovec, 2017).

#include <cobble/graph/count.hpp>
#include <cobble/graph/temporal/motif_kernel.hpp>
#include <cobble/graph/temporal/search.hpp>

namespace cobble::graph {

/// As in a Query, but the conditions must be on every row or every vertex. Fields keep this order.
struct MotifQuery {
  Duration within = {};                ///< The most that a match's times may span.
  bool ties = false;                   ///< Whether equal times rise in the order of the file.
  std::vector<std::string> where = {}; ///< Conditions, all of which must hold.
};

namespace detail {

using Arc = std::pair<int, int>;

/// The paper's grid. The first row of a motif is 0>1, its line gives the second, and its column the third.
inline constexpr std::array<Arc, 6> second_arcs{{{2, 1}, {1, 2}, {2, 0}, {0, 2}, {1, 0}, {0, 1}}};
inline constexpr std::array<Arc, 6> third_arcs{{{0, 1}, {1, 0}, {0, 2}, {2, 0}, {1, 2}, {2, 1}}};

inline std::uint8_t place_in_grid(const std::vector<Arc>& arcs) {
  const auto place_in = [&](const std::array<Arc, 6>& line, const Arc& arc) {
    const auto renamed = [&](int v) { return v == arcs[0].first ? 0 : v == arcs[0].second ? 1 : 2; };
    return std::find(line.begin(), line.end(), Arc{renamed(arc.first), renamed(arc.second)}) - line.begin();
  };
  return static_cast<std::uint8_t>(6 * place_in(second_arcs, arcs[1]) + place_in(third_arcs, arcs[2]));
}

/// The vertex whose list has the two rows is 0, and the first row's neighbour 1.
inline MotifTable motif_table() {
  MotifTable table{};
  const auto arc = [](int owner, int neighbour, int inwards) {
    return inwards != 0 ? Arc{neighbour, owner} : Arc{owner, neighbour};
  };
  for (const MotifShape shape : {MotifShape::star, MotifShape::pair, MotifShape::triangle}) {
    const int closes = shape == MotifShape::triangle ? 1 : 0;
    for (int place = 0; place < 3; ++place) {
      for (int ways = 0; ways < 8; ++ways) {
        std::vector<Arc> arcs{arc(0, 1, ways / 4), arc(0, 1 + closes, ways / 2 % 2)};
        arcs.insert(arcs.begin() + place, arc(closes, shape == MotifShape::pair ? 1 : 2, ways % 2));
        // Three rows between two vertices are counted once: at the first's source, with the third in the middle.
        const bool is_repeat = shape == MotifShape::pair && (place != 1 || ways / 4 != 0);
        table.of[static_cast<int>(shape)][place][ways / 4][ways / 2 % 2][ways % 2] =
            is_repeat ? MotifTable::none : place_in_grid(arcs);
      }
    }
  }
  return table;
}

template <class Exec>
COBBLE_HOLDS_LAMBDA Array<Position, Exec> count_inwards(const Exec& exec, RowLists lists, Index entries,
                                                        const Vertex* ends) {
  const auto counts = new_array<Position>(exec, entries + 1);
  Position* const flags = counts.data();
  for_each_item(
      exec, "cobble::graph::mark_inwards", entries + 1, KOKKOS_LAMBDA(Index i) {
        flags[i] = i < entries && ends[2 * Index{lists.entries[i].rank}] == lists.entries[i].neighbour ? 1 : 0;
      });
  cobble::scan(exec, counts, Sum{}, counts, {.exclusive = true});
  return counts;
}

struct StartsUpwardRun {
  KOKKOS_FUNCTION bool operator()(Position at) const {
    const Vertex owner = owner_of(ends, lists.entries[at]);
    const Vertex neighbour = lists.entries[at].neighbour;
    return (at == lists[owner].first || lists.entries[at - 1].neighbour != neighbour) &&
           is_lower(lists, owner, neighbour);
  }

  RowLists lists;
  const Vertex* ends;
};

template <class Exec, class Space>
std::vector<Tally> motif_sums(const Mining& call, const Exec& exec, const QueryIndex<Exec, Space>& ranks,
                              Index vertices) {
  using Kernel = TemporalMotifKernel<Exec>;
  TimeIndex<Space>& index = *ranks.index;
  const Index entries = index.entries(Direction::either);
  const Vertex* const ends = index.ranked.ends.data();
  const RowLists by_time = index.by_time(exec, Direction::either);
  const RowLists by_neighbour = index.by_neighbour(exec, Direction::either);
  const auto runs = numbers_kept<Position>(exec, entries, StartsUpwardRun{by_neighbour, ends});
  const auto inwards_by_time = count_inwards(exec, by_time, entries, ends);
  const auto inwards_by_neighbour = count_inwards(exec, by_neighbour, entries, ends);
  const MotifParams params{{by_time, inwards_by_time.data()},
                           {by_neighbour, inwards_by_neighbour.data()},
                           runs.data(),
                           static_cast<Index>(runs.size()),
                           ranks.bounds,
                           static_cast<Vertex>(vertices),
                           entries,
                           motif_table()};
  const auto sums = uploaded(exec, std::vector<Tally>(temporal_motifs));
  if (entries == 0) call.publish_no_kernel("no row can match");
  tallied(call, exec, ceil_div(entries, Kernel::stretch), [&](const Tasks& tasks) {
    run(call, exec, ranks.choice("cobble::graph::temporal_motifs::portable", "prefix counts give all 36 at once"),
        {.teams = smaller(tasks.size(), resident_teams<Kernel>(exec, {}))}, Kernel{params, tasks, sums.data()});
  });
  return downloaded(exec, sums);
}

template <class Exec, class Space>
std::vector<Motif> count_row_motifs(const Mining& call, const Exec& exec, const Multigraph<Space>& whole,
                                    const MotifQuery& query) {
  const MultigraphParts<Space>& graph = reachable_parts<Exec>(whole);
  if (!whole.timed()) fail(call.name, "the graph has no times");
  const std::vector<ParsedCondition> filters = parsed_conditions(call.name, graph.tables, query.where, 3, 3);
  for (const ParsedCondition& filter : filters)
    if (!filter.condition.filters_rows())
      fail(call.name, "the condition ", in_quotes(filter.text),
           " must be on every row or on every vertex; for one on a "
           "motif's own edges or vertices, count that motif's pattern");
  const QueryIndex<Exec, Space> ranks(exec, graph, filters, window_of(call.name, graph.tables, query.within),
                                      !query.ties);
  std::vector<Motif> motifs;
  for (const Tally& own : motif_sums(call, exec, ranks, graph.vertices)) {
    const auto [a, b] = second_arcs[motifs.size() / 6];
    const auto [c, d] = third_arcs[motifs.size() % 6];
    const Tally sum = add_up(call, own); // Negative shares wrap, but three of 2^31 rows cannot overflow.
    motifs.push_back({join("0>1,", a, '>', b, ',', c, '>', d), Count::from_words(sum.high, sum.low)});
  }
  return motifs;
}

} // namespace detail

/// The number of matches of each of the 36 motifs, line by line through the usual grid. It waits.
template <ExecutionSpace Exec, class Space>
std::vector<Motif> count_temporal_motifs(const Exec& exec, const Multigraph<Space>& graph, const MotifQuery& query = {},
                                         const MineOptions& options = {}) {
  return detail::count_row_motifs({"graph::count_temporal_motifs", options}, exec, graph, query);
}

} // namespace cobble::graph
