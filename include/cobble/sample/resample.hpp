#pragma once

#include <cobble/sample/texture.hpp>
#include <cobble/team/run.hpp>
#include <cobble/team/walk.hpp>

#include <utility>

namespace cobble {

namespace detail {

/// A team takes a patch of the output, and not a line, so that its samples lie close together however the map turns.
template <class Exec, class Sampler, int ImageRank, class Out, int Rank, class Map> struct Resample {
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int cols = Rank == 1 ? 1024 : 32;
  static constexpr int rows = 1024 / cols;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto [rest, patch_col] = across(team.index());
    const auto [z, patch_row] = down(rest);
    COBBLE_UNROLL
    for (int first = 0; first < rows * cols; first += threads) {
      const auto cell = static_cast<unsigned>(first + team.rank());
      const Index y = patch_row * rows + cell / cols;
      const Index x = patch_col * cols + cell % cols;
      if (y < out.extent[1] && x < out.extent[2])
        cell_at(out, z, y, x) = convert<Out>(
            sample(z, y, x, std::make_integer_sequence<int, Rank>{}, std::make_index_sequence<ImageRank>{}));
    }
  }

  template <int... Axis, std::size_t... Coordinate>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto sample(Index z, Index y, Index x,
                                                        std::integer_sequence<int, Axis...> /*of_output*/,
                                                        std::index_sequence<Coordinate...> /*of_image*/) const {
    const auto at = map((order.axis[2] == Axis ? x : Rank == 2 || order.axis[1] == Axis ? y : z)...);
    static_assert(
        sizeof(at) == ImageRank * sizeof(at[0]),
        "cobble::resample: the map must return a Kokkos::Array with one coordinate for each axis of the image");
    return sampler(at[Coordinate]...);
  }

  Sampler sampler;
  Field<Out> out;
  Map map;
  AxisOrder order;
  FastDivmod across;
  FastDivmod down;
};

} // namespace detail

/// Sets `out(i, ...)` to the texture's sample at `map(i, ...)`, a Kokkos::Array of coordinates, converted. It does not
/// wait. The path is the one that the texture was made for.
template <ExecutionSpace Exec, class T, int Rank, View Out, class Map>
void resample(const Exec& exec, const Texture<Exec, T, Rank>& texture, const Out& out, const Map& map,
              const Options& options = {}) {
  using namespace detail;
  static_assert(rank_of<Out> >= 1 && rank_of<Out> <= 3, "cobble::resample: the output must have rank 1 to 3");
  const Call call("resample", options);
  check_output<Exec>(call.name, out);
  const AxisOrder order = AxisOrder::of(as_output(out));
  const auto to = order(as_output(out));
  if (to.size() == 0) return call.publish_no_kernel("the output is empty");

  using Kernel = Resample<Exec, Sampler<Exec, T, Rank>, Rank, Element<Out>, rank_of<Out>, Map>;
  const Index across = ceil_div(to.extent[2], Kernel::cols);
  const Index down = ceil_div(to.extent[1], Kernel::rows);
  run(call, exec,
      {"cobble::sample::resample",
       texture.reason(),
       {Kernel::rows, Kernel::cols},
       0,
       bytes_in<Element<Out>>(to.size())},
      {.teams = across * down * to.extent[0]},
      Kernel{texture.sampler(), to, map, order, FastDivmod(across), FastDivmod(down)});
}

} // namespace cobble
