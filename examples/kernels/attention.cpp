// Attention, softmax(Q K^T / sqrt(d)) V, fused as in FlashAttention-2. A team keeps a tile of queries in scratch and
// sweeps over the keys and values. It rescales its sums whenever a row's greatest score rises, so that the scores never
// reach memory.

#include <cobble/team.hpp>

#include <cmath>
#include <numbers>
#include <stdexcept>

namespace kernels {
namespace {

/// The views are (head, position, feature), with at most Features features.
template <class Exec, class Heads, int Features> struct Attention {
  using T = typename Heads::value_type;
  static constexpr int threads = 256;
  static constexpr int teams_per_unit = Features <= 64 ? 2 : 1;
  static constexpr int queries = 128;
  static constexpr int keys = Features > 64 && cobble::most_scratch<Exec> > 200'000 ? 128 : 64;

  using Queries = cobble::SwizzledTile<Exec, T, queries, Features>;
  using Source = cobble::TileSource<Exec, T, keys, Features>;
  using Pipeline = cobble::Pipeline<threads, 2, Source, Source>;
  using Rows = cobble::ByRows<Exec, threads, T>;
  using Scores = cobble::RegisterTile<float, queries, keys, Rows>;
  using Sums = cobble::RegisterTile<float, queries, Features, Rows>;
  using PerQuery = typename Scores::template PerRow<float>;
  using Blocks = cobble::Blocks<Queries, Pipeline, Scores>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const auto [head, tile] = tiles_in_head(team.index());
    const Queries query(team);
    cobble::load(team, q, head, {tile * queries, 0}, query);
    Sums sums(team);
    PerQuery peak(team, -INFINITY);
    PerQuery total(team);

    const auto attend = [&](cobble::Index phase, const auto& key, const auto& value) {
      Scores scores(team);
      cobble::multiply_add(team, query, cobble::transposed(key), scores);
      if (const int left = length - static_cast<int>(phase) * keys; left < keys)
        scores.for_each([&](float& score, int /*row*/, int col) { score = col < left ? score : -INFINITY; });

      PerQuery decay = peak;
      scores.for_each([](float score, float& most) { most = std::fmax(most, score); }, peak);
      peak.combine(team, cobble::Max{});
      decay.for_each([&](float& old, float most) { old = cobble::fast_exp2((old - most) * scale); }, peak);
      total.for_each([](float& sum, float by) { sum *= by; }, decay);
      sums.for_each([](float& sum, float by) { sum *= by; }, decay);

      const auto weigh = [&](float& score, float most, float& sum) {
        sum += score = cobble::fast_exp2(score * scale - most * scale);
      };
      scores.for_each(weigh, peak, total);
      cobble::multiply_add(team, scores, value, sums);
    };
    const Pipeline tiles(team, k.tiles(head, {0, 0}, {keys, 0}), v.tiles(head, {0, 0}, {keys, 0}));
    cobble::for_each_phase(team, cobble::tiles_in(length, keys), attend, tiles);

    total.combine(team, cobble::Sum{});
    total.for_each([](float& sum) { sum = 1 / sum; });
    sums.for_each([](float& sum, float by) { sum *= by; }, total);
    cobble::store(team, sums, head, {tile * queries, 0}, out);
  }

  Source k;
  Source v;
  Heads q;
  Heads out;
  cobble::FastDivmod tiles_in_head;
  int length;  ///< Of the keys and values.
  float scale; ///< With the change of base, from e to 2.
};

/// `v` has the extents of `k`, and `out` those of `q`.
template <int Features, class Exec, class Heads>
void attention(const Exec& exec, const Heads& q, const Heads& k, const Heads& v, const Heads& out,
               cobble::Report* report = nullptr) {
  if (q.extent_int(2) > Features || k.extent(1) == 0 || k.extent(0) != q.extent(0) || k.extent(2) != q.extent(2))
    throw std::invalid_argument("attention: it needs keys with the queries' heads and features, at most Features");
  using Kernel = Attention<Exec, Heads, Features>;
  const cobble::Index tiles = cobble::tiles_in(q.extent_int(1), Kernel::queries);
  const float scale = std::numbers::log2e_v<float> / std::sqrt(static_cast<float>(q.extent(2)));
  cobble::launch(exec, "attention", {.teams = q.extent_int(0) * tiles, .report = report},
                 Kernel{{exec, k}, {exec, v}, q, out, cobble::FastDivmod(tiles), k.extent_int(1), scale});
}

} // namespace
} // namespace kernels
