#include "support/sequences.hpp"

#include <cobble/team.hpp>

using namespace test;

namespace {

template <class Exec> struct ScanOfTiles {
  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const Index tile = prefixes.take_tile(team);
    const Affine total = totals[tile];
    const Affine before = prefixes.before(team, tile, total, Compose{});
    if (team.rank() == team.size() - 1) totals[tile] = before;
  }

  Affine* totals;
  cobble::TilePrefixes<Affine> prefixes;
};

} // namespace

SPACE_TEST("a look-back gives each tile all before it, through every level of its tree", "[team]") {
  Random random(1);
  for (const Index tiles : {1, 2, 8, 32, 33, 64, 65, 1024, 4200}) {
    auto expected = made(tiles, [&] { return random_affine(random); });
    auto totals = array_of<TestType>(expected);
    const cobble::LookBack<Affine, TestType> look_back(TestType(), {.tiles = tiles});
    cobble::launch(TestType(), "tiles", {.teams = tiles, .threads = 64, .scratch = cobble::TilePrefixes<Affine>::bytes},
                   ScanOfTiles<TestType>{totals.view().data(), look_back.prefixes()});
    std::exclusive_scan(expected.begin(), expected.end(), expected.begin(), Compose{}.identity(), Compose{});
    CAPTURE(tiles);
    CHECK(starts_with(totals, expected));
  }
  CHECK_ERROR("cobble::LookBack: there cannot be 1 scans of -1 tiles",
              cobble::LookBack<Affine, TestType>(TestType(), {.tiles = -1}));
}
