#include "support/describe_graph.hpp"
#include "support/timing.hpp"
#include "tour/tour.hpp"

#include <cobble/graph.hpp>

#include <array>
#include <iterator>

namespace tour {
namespace {

namespace cg = cobble::graph;
using Graph = cg::Graph<Exec::memory_space>;
using Counts = std::array<cg::Count, 2>;

/// Triangles and 4-cliques by the standard library alone, on one host thread.
Counts plain_counts(const Graph& graph) {
  using List = std::vector<cg::Vertex>;
  const auto offsets = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), graph.offsets());
  const auto columns = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), graph.columns());
  const auto rank = [&](cg::Vertex v) { return std::pair(offsets(v + 1) - offsets(v), v); };
  std::vector<List> higher(static_cast<std::size_t>(graph.vertices()));
  const auto above = [&](cg::Vertex v) -> List& { return higher[static_cast<std::size_t>(v)]; };
  for (cg::Vertex v = 0; v < graph.vertices(); ++v)
    std::copy_if(columns.data() + offsets(v), columns.data() + offsets(v + 1), std::back_inserter(above(v)),
                 [&](cg::Vertex w) { return rank(v) < rank(w); });

  const auto intersect = [](const List& a, const List& b, List& common) {
    common.clear();
    std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(common));
    return common.size();
  };
  Counts counts;
  List thirds;
  List fourths;
  for (const List& seconds : higher) {
    for (const cg::Vertex second : seconds) {
      counts[0] += intersect(seconds, above(second), thirds);
      for (const cg::Vertex third : thirds) counts[1] += intersect(thirds, above(third), fourths);
    }
  }
  return counts;
}

/// In each of many rings of three accounts, money goes round twice, a payment a day. Any three payments in a row close
/// a circle within two days.
Stop rings_stop(const Exec& exec) {
  constexpr int rings = 100'000;
  const Kokkos::View<int*> from("from", 6 * rings);
  const Kokkos::View<int*> to("to", 6 * rings);
  const Kokkos::View<int*> day("day", 6 * rings);
  Kokkos::parallel_for(
      "payments", Kokkos::RangePolicy<Exec>(exec, 0, 6 * rings), KOKKOS_LAMBDA(int row) {
        from(row) = row / 6 * 3 + row % 3;
        to(row) = row / 6 * 3 + (row + 1) % 3;
        day(row) = row;
      });
  const auto ledger = cg::from_rows(exec, from, to, day);
  const cg::Query circle{.pattern = "directed-3-cycle", .within = 2};
  cobble::Report report;
  const cg::Count found = cg::count(exec, ledger, circle, {.report = &report});
  const double seconds = program::seconds_per_call(exec, [&] { cg::count(exec, ledger, circle); });
  return {"circles in time",
          std::to_string(ledger.rows()) + " rows",
          report.kernel,
          seconds,
          static_cast<double>(found) / seconds / 1e6,
          "M/s",
          0,
          program::Digits{found.to_string()},
          found == 4 * rings};
}

} // namespace

std::vector<Stop> graph_stops(const Exec& exec, const std::string& file) {
  const Graph graph = file.empty() ? cg::rmat(exec, 13) : cg::read(exec, file);
  program::describe(file.empty() ? "R-MAT" : file, graph);
  const auto count = [&](int size, const cg::MatchOptions& options) {
    return cg::count(exec, graph, cg::Pattern::clique(size), options);
  };

  // A large graph would keep one host thread for too long, so Cobble's other kernel checks it.
  const Counts expected = graph.edges() < 500000 ? plain_counts(graph)
                                                 : Counts{count(3, {.path = cobble::Path::portable}),
                                                          count(4, {.path = cobble::Path::portable})};
  std::vector<Stop> stops{rings_stop(exec)};
  for (const int size : {3, 4}) {
    cobble::Report report;
    const cg::Count found = count(size, {.report = &report});
    const double seconds = program::seconds_per_call(exec, [&] { count(size, {}); });
    stops.push_back({size == 3 ? "triangles" : "4-cliques", std::to_string(graph.edges()) + " edges", report.kernel,
                     seconds, static_cast<double>(found) / seconds / 1e6, "M/s", 0, program::Digits{found.to_string()},
                     found == expected[size == 3 ? 0 : 1]});
  }
  return stops;
}

} // namespace tour
