// Run by mpiexec with 1, 2 and 3 ranks. Each rank checks its own results.

#include "graph/brute_force.hpp"
#include "graph/plain_table.hpp"
#include "mpi/world.hpp"

#include <cobble/mpi.hpp>

using namespace test;

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
namespace mpi = cobble::mpi;

} // namespace

TEST_CASE("ranks share counts of every kind") {
  Random random(1);
  const PlainGraph plain = PlainGraph::random(random, 13, 55, true, 2);
  const auto small = plain.on<Exec>();
  const auto large = cg::rmat(Exec(), 9, {.edge_factor = 6});
  for (const char* name :
       {"triangle", "4-clique", "4-cycle", "diamond", "house", "5-cycle", "3-star", "0-2,0-3,0-4,1-2,1-3,1-4",
        "0>1,1>2,2>0,0:1", "0>1,1>2,2>3,3>0,0>4", "0-1,1-2,2-3,3-0,0-4,1-4,2-4,3-4,0-5"}) {
    const auto pattern = cg::Pattern::parse(name);
    CAPTURE(name);
    for (const bool induced : {false, true})
      CHECK(mpi::count(MPI_COMM_WORLD, Exec(), small, pattern, {.induced = induced}) ==
            BruteForce(plain, pattern, induced).subgraphs.size());
    if (!pattern.directed() && pattern.size() < 6)
      CHECK(mpi::count(MPI_COMM_WORLD, Exec(), large, pattern) == cg::count(Exec(), large, pattern));
  }
  for (const auto& [pattern, count] : mpi::count_directed_motifs(MPI_COMM_WORLD, Exec(), small, 4))
    CHECK(count == BruteForce(plain, pattern, true).subgraphs.size());
  const auto cliques = cg::count_cliques(Exec(), large);
  CHECK(mpi::count_cliques(MPI_COMM_WORLD, Exec(), large) == cliques);
  CHECK(mpi::count_cliques(MPI_COMM_WORLD, Exec(), large, 8, {.progress = [](double /*share*/) {}}) == cliques.at(8));
  for (const auto& [pattern, count] : mpi::count_motifs(MPI_COMM_WORLD, Exec(), small, 5))
    CHECK(count == BruteForce(plain, pattern, true).subgraphs.size());
}

TEST_CASE("ranks share queries on rows") {
  Random random(3);
  const PlainTable table = PlainTable::random(random, 7, 301, 200);
  const auto graph = table.on<Exec>();
  const cg::Query query{.pattern = "directed-4-cycle", .within = 15, .where = {"e1.value < e0.value"}};
  const auto falls = [](const PlainTable& t, const RowMatch& m) {
    return t.row(m.row(1)).value < t.row(m.row(0)).value;
  };
  CHECK(mpi::count(MPI_COMM_WORLD, Exec(), graph, query) == RowBruteForce(table, query, falls).matches.size());
  for (const auto& [pattern, count] : mpi::count_temporal_motifs(MPI_COMM_WORLD, Exec(), graph, {.within = 15}))
    CHECK(count == cg::count(Exec(), graph, {pattern, 15}));
  if (world.size > 1) CHECK_ERROR("within", mpi::count(MPI_COMM_WORLD, Exec(), graph, {"wedge", world.rank}));
}

TEST_CASE("a communicator of the caller's own is respected") {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world.rank % 2, 0, &half);
  Random random(2);
  const int n = 20 + world.rank % 2;
  CHECK(mpi::count_cliques(half, Exec(), graph_of<Exec>(random_edges(random, n, 100)), 3) == n * (n - 1) * (n - 2) / 6);
  MPI_Comm_free(&half);
}

TEST_CASE("exact_sum has the same bits for any number of ranks") {
  Random random(3);
  std::vector<double> all{0.1};
  for (int i = 0; i < 5000; ++i)
    all.insert(all.end(), {std::ldexp(random.real(), static_cast<int>(random.between(-1000, 1023))), 0});
  for (std::size_t i = 1; i < all.size(); i += 2) all[i + 1] = -all[i];
  random.shuffle(all);
  std::vector<double> mine;
  for (const double value : all)
    if (random.between(0, world.size - 1) == world.rank) mine.push_back(value);
  CHECK(mpi::exact_sum(MPI_COMM_WORLD, Exec(), array_of<Exec>(mine).view()) == 0.1);
  const auto last_only =
      array_of<Exec>(world.rank + 1 == world.size ? std::vector{1.0F, 0x1p-24F, 0x1p-60F} : std::vector<float>{});
  CHECK(mpi::exact_sum(MPI_COMM_WORLD, Exec(), last_only.view()) == 1 + 0x1p-23F);
}

TEST_CASE("an error on one rank is thrown on all") {
  const bool is_last = world.rank + 1 == world.size;
  CHECK_ERROR("cannot open 'absent'", mpi::together(MPI_COMM_WORLD, [&] {
                return is_last ? cg::read(Exec(), "absent") : cg::rmat(Exec(), 3);
              }));
  const auto graph = cg::rmat(Exec(), 9);
  const auto house = cg::Pattern::parse("house");
  const auto fail_if_last = [&](double /*share*/) {
    if (is_last) throw std::logic_error("in the middle");
  };
  CHECK_ERROR("in the middle", mpi::count(MPI_COMM_WORLD, Exec(), graph, house, {.progress = fail_if_last}));
  if (world.size > 1)
    CHECK_ERROR("the ranks' arguments differ",
                mpi::count(MPI_COMM_WORLD, Exec(), graph_of<Exec>({{0, 1}, {2, 3}, {1, is_last ? 2 : 3}}), house));
  CHECK(mpi::count(MPI_COMM_WORLD, Exec(), graph, house) == cg::count(Exec(), graph, house));
}
