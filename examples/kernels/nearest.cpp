// The assignment step of k-means, with no matrix of distances. The centre c that is nearest to x has the greatest
// x . c - c . c / 2, so a team multiplies its points by each tile of centres, and keeps only each row's best.

#include <cobble/team.hpp>

#include <cmath>
#include <stdexcept>

namespace kernels {
namespace {

struct Best {
  float score = -INFINITY;
  int centre = 0;

  [[nodiscard]] KOKKOS_FUNCTION Best identity() const { return {}; }
  KOKKOS_FUNCTION Best operator()(Best a, Best b) const {
    return a.score > b.score || (a.score == b.score && a.centre < b.centre) ? a : b;
  }
};

/// Points and centres are rows of at most 64 floats.
template <class Exec, class Points, class Labels> struct Nearest {
  static constexpr int threads = 128;
  static constexpr int rows = 128;
  static constexpr int cols = 64;
  using Tile = cobble::SwizzledTile<Exec, float, rows, 64>;
  using Centres = cobble::TileSource<Exec, float, cols, 64>;
  using Pipeline = cobble::Pipeline<threads, 2, Centres>;
  using Scores = cobble::RegisterTile<float, rows, cols, cobble::ByRows<Exec, threads, float>>;
  using Blocks = cobble::Blocks<Tile, Pipeline, Scores>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const cobble::Index top = team.index() * rows;
    const Tile mine(team);
    cobble::load(team, points, {top, 0}, mine);
    typename Scores::template PerRow<Best> best(team);
    const auto compare = [&](cobble::Index phase, const auto& some) {
      const int left = static_cast<int>(phase) * cols;
      Scores scores(team);
      scores.for_each(
          [&](float& score, int /*row*/, int col) { score = left + col < count ? bias[left + col] : -INFINITY; });
      cobble::multiply_add(team, mine, cobble::transposed(some), scores);
      scores.for_each(
          [&](float score, Best& so_far, int /*row*/, int col) {
            if (score > so_far.score) so_far = {score, left + col};
          },
          best);
    };
    cobble::for_each_phase(team, cobble::tiles_in(count, cols), compare,
                           Pipeline(team, centres.tiles({0, 0}, {cols, 0})));
    best.combine(team, Best{});
    best.for_each([&](Best found, int row) {
      if (best.is_owner(team) && top + row < labels.extent_int(0)) labels(top + row) = found.centre;
    });
  }

  Centres centres;
  Points points;
  Labels labels;
  const float* bias;
  int count;
};

/// Sets `labels(i)` to the number of the centre that is nearest to point i.
template <class Exec, class Points, class Labels>
void nearest(const Exec& exec, const Points& points, const Points& centres, const Labels& labels,
             cobble::Report* report = nullptr) {
  if (points.extent(1) > 64 || centres.extent(1) != points.extent(1) || centres.extent(0) == 0)
    throw std::invalid_argument("nearest: it needs centres with as many columns as the points, at most 64");
  using Kernel = Nearest<Exec, Points, Labels>;
  const int count = centres.extent_int(0);
  const cobble::Workspace<float, Exec> memory(exec, count);
  float* const bias = memory.data();
  Kokkos::parallel_for(
      "bias", Kokkos::RangePolicy<Exec>(exec, 0, count), KOKKOS_LAMBDA(cobble::Index c) {
        float square = 0;
        for (int k = 0; k < centres.extent_int(1); ++k) square += centres(c, k) * centres(c, k);
        bias[c] = -square / 2;
      });
  cobble::launch(exec, "nearest", {.teams = cobble::tiles_in(points.extent_int(0), Kernel::rows), .report = report},
                 Kernel{{exec, centres}, points, labels, bias, count});
}

} // namespace
} // namespace kernels
