// A filter, a stencil and a texture, which each make the mean of a cell and the next in its row; and time steps.

#include "support/timing.hpp"
#include "tour/tour.hpp"

#include <cobble/layout.hpp>
#include <cobble/sample.hpp>
#include <cobble/stencil.hpp>

namespace tour {
namespace {

using cobble::Index;
using Image = Kokkos::View<float**, Kokkos::LayoutRight>;

struct MeanOfTwo {
  KOKKOS_FUNCTION float operator()(const cobble::Window<float, 2>& u) const { return (u(0, 0) + u(0, 1)) / 2; }
};

struct HalfACellOn {
  KOKKOS_FUNCTION Kokkos::Array<float, 2> operator()(Index i, Index j) const {
    return {static_cast<float>(i), static_cast<float>(j) + 0.5F};
  }
};

Image ramps(const Exec& exec, Index n) {
  Image image("image", n, n);
  cobble::for_each_index(
      exec, image, KOKKOS_LAMBDA(Index i, Index j) { image(i, j) = static_cast<float>((i + 3 * j) % 251); });
  return image;
}

template <class IsRight> bool holds_in_each_cell(const Exec& exec, Index n, const IsRight& is_right) {
  Index wrong = 0;
  Kokkos::parallel_reduce(
      "check", Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(exec, 0, n * n),
      KOKKOS_LAMBDA(Index cell, Index & count) { count += is_right(cell / n, cell % n) ? 0 : 1; }, wrong);
  return wrong == 0;
}

bool holds_means(const Exec& exec, const Image& in, const Image& out) {
  const auto n = static_cast<Index>(in.extent(0));
  return holds_in_each_cell(
      exec, n, KOKKOS_LAMBDA(Index i, Index j) { return 2 * out(i, j) == in(i, j) + in(i, (j + 1) % n); });
}

/// Two fields change places and move on by a cell.
struct SwapAndShift {
  using Window = cobble::Window<float, 2>;
  KOKKOS_FUNCTION Kokkos::Array<float, 2> operator()(const Window& u, const Window& v) const {
    return {v(0, 1), u(1, 0)};
  }
};

/// Fused steps move less than a copy for each step would, so they can pass its ceiling.
Stop time_steps_stop(const Exec& exec, const Image& u, double ceiling) {
  constexpr Index steps = 16;
  const auto n = static_cast<Index>(u.extent(0));
  const Image v("v", n, n);
  const Image next_u("next u", n, n);
  const Image next_v("next v", n, n);
  const auto step = [&](cobble::Report* report) {
    cobble::stencil(exec, cobble::inputs(u, v), cobble::outputs(next_u, next_v), SwapAndShift{},
                    {.boundary = cobble::Boundary::wrap, .steps = steps, .report = report});
  };
  cobble::Report report;
  step(&report);
  const double seconds = program::seconds_per_call(exec, [&] { step(nullptr); });
  const bool is_right = holds_in_each_cell(
      exec, n, KOKKOS_LAMBDA(Index i, Index j) {
        return next_u(i, j) == u((i + steps / 2) % n, (j + steps / 2) % n) && next_v(i, j) == 0;
      });
  return {"stencil",
          std::to_string(n) + "^2 floats, 2 fields, 16 steps",
          report.kernel,
          seconds,
          16e-9 * static_cast<double>(steps * n * n) / seconds,
          "GB/s",
          ceiling,
          {},
          is_right};
}

} // namespace

std::vector<Stop> grid_stops(const Exec& exec, const Ceilings& ceilings) {
  const Index n = is_large(exec) ? 8192 : 2048;
  const Image in = ramps(exec, n);
  const auto stop = [&](const char* name, const char* detail, auto call) -> Stop {
    const Image out("out", n, n);
    cobble::Report report;
    call(out, &report);
    const double seconds = program::seconds_per_call(exec, [&] { call(out, nullptr); });
    return {name,
            std::to_string(n) + "^2 floats, " + detail,
            report.kernel,
            seconds,
            8e-9 * static_cast<double>(n * n) / seconds,
            "GB/s",
            ceilings.copy_gb_per_s,
            {},
            holds_means(exec, in, out)};
  };
  constexpr auto wrap = cobble::Boundary::wrap;
  const Kokkos::View<float**, Kokkos::HostSpace> filter("filter", 3, 3);
  filter(1, 1) = filter(1, 2) = 0.5F;
  const cobble::Texture texture(exec, in, {.filter = cobble::Filter::linear_fast, .boundary = wrap});
  return {stop("correlate", "3 x 3",
               [&](const Image& out, cobble::Report* report) {
                 cobble::correlate(exec, in, filter, out, {.boundary = wrap, .report = report});
               }),
          stop("stencil", "one step",
               [&](const Image& out, cobble::Report* report) {
                 cobble::stencil(exec, in, out, MeanOfTwo{}, {.boundary = wrap, .report = report});
               }),
          time_steps_stop(exec, in, ceilings.copy_gb_per_s),
          stop("resample", "linear", [&](const Image& out, cobble::Report* report) {
            cobble::resample(exec, texture, out, HalfACellOn{}, {.report = report});
          })};
}

} // namespace tour
