#pragma once

// A row for any stencil: Cobble's call beside the same functor in a plain Kokkos loop.

#include "support/data.hpp"
#include "support/loops.hpp"
#include "support/stopwatch.hpp"

#include <cobble/stencil.hpp>

#include <cmath>
#include <tuple>

namespace bench {

using cobble::Boundary;

/// F takes Windows windows and then Centres cells, and gives Outputs results.
template <class Cell, int Rank, int Radius, int Windows = 1, int Centres = 0, int Outputs = 1> struct StencilKind {
  using T = Cell;
  using Rows =
      Kokkos::View<std::conditional_t<Rank == 1, T*, std::conditional_t<Rank == 2, T**, T***>>, Kokkos::LayoutRight>;
  static constexpr int rank = Rank;
  static constexpr int radius = Radius;
  static constexpr int windows = Windows;
  static constexpr int inputs = Windows + Centres;
  static constexpr int outputs = Outputs;
};

/// The index that a loop written for this one boundary would read.
template <Boundary Mode> KOKKOS_FORCEINLINE_FUNCTION int inside(int i, int extent) {
  if (Mode == Boundary::wrap) return i < 0 ? i + extent : i >= extent ? i - extent : i;
  if (Mode == Boundary::nearest) return cobble::detail::clamped(i, 0, extent - 1);
  if (Mode == Boundary::mirror) return i < 0 ? -i : i >= extent ? 2 * extent - 2 - i : i;
  if (Mode == Boundary::reflect) return i < 0 ? -1 - i : i >= extent ? 2 * extent - 1 - i : i;
  return i;
}

/// Without loops, so that even at -O2 it leaves what one would write by hand.
template <class Kind, Boundary Mode> struct PlainWindow {
  template <class... I> KOKKOS_FORCEINLINE_FUNCTION typename Kind::T operator()(I... offsets) const {
    int axis = 0;
    int place = 0;
    bool is_outside = false;
    (move(axis++, offsets, place, is_outside), ...);
    return Mode == Boundary::constant && is_outside ? 0 : cells[place];
  }

  KOKKOS_FORCEINLINE_FUNCTION void move(int axis, int offset, int& place, bool& is_outside) const {
    const int i = at[axis] + offset;
    is_outside = is_outside || (offset < 0 && i < 0) || (offset > 0 && i >= extent[axis]);
    place = place * extent[axis] + (offset == 0 ? i : inside<Mode>(i, extent[axis]));
  }

  const typename Kind::T* cells;
  const int* extent;
  const int* at;
};

template <class Kind, Boundary Mode, class F> struct PlainStep {
  using T = typename Kind::T;

  template <class... I> KOKKOS_FORCEINLINE_FUNCTION __attribute__((flatten)) void operator()(I... indices) const {
    const int at[] = {static_cast<int>(indices)...};
    int place = 0;
    COBBLE_UNROLL
    COBBLE_HOST_UNROLL
    for (int axis = 0; axis < Kind::rank; ++axis) {
      // A loop over all cells keeps its rows aligned.
      if (Mode == Boundary::fixed && (at[axis] < Kind::radius || at[axis] >= extent[axis] - Kind::radius)) return;
      place = place * extent[axis] + at[axis];
    }
    const auto result = stepped(at, place, std::make_integer_sequence<int, Kind::windows>(),
                                std::make_integer_sequence<int, Kind::inputs - Kind::windows>());
    if constexpr (Kind::outputs == 1) {
      to[0][place] = result;
    } else {
      for (int k = 0; k < Kind::outputs; ++k) to[k][place] = result[k];
    }
  }

  template <int... W, int... C>
  KOKKOS_FORCEINLINE_FUNCTION auto stepped(const int* at, [[maybe_unused]] int place,
                                           std::integer_sequence<int, W...> /*windows*/,
                                           std::integer_sequence<int, C...> /*centres*/) const {
    return F{}(PlainWindow<Kind, Mode>{from[W], extent, at}..., from[Kind::windows + C][place]...);
  }

  const T* from[Kind::inputs];
  T* to[Kind::outputs];
  int extent[Kind::rank];
};

template <class T> bool are_close(const Buffer<T>& a, const Buffer<T>& b) {
  const T tolerance = sizeof(T) == 4 ? T(1e-4) : T(1e-12);
  return holds_for_all(
      static_cast<Index>(a.size()),
      KOKKOS_LAMBDA(Index i) { return std::abs(a(i) - b(i)) <= tolerance * (1 + std::abs(b(i))); });
}

/// Random inputs, and room for Cobble's results and for the loop's.
template <class Kind> struct StencilData {
  using T = typename Kind::T;
  using Extents = std::array<int, Kind::rank>;

  explicit StencilData(const Extents& sides) : extents(sides) {
    for (const int side : sides) cells *= side;
    for (std::size_t k = 0; k < Kind::inputs; ++k) in[k] = random_buffer<T>(cells, 0, static_cast<Index>(k));
    // A fixed border is the input's.
    for (auto* fields : {&out, &expected, &spare})
      for (std::size_t k = 0; k < Kind::outputs; ++k) (*fields)[k] = random_buffer<T>(cells, 0, static_cast<Index>(k));
  }

  template <Boundary Mode, class F> void step_plainly(const Loop<Kind::rank>& loop, Index steps) const {
    PlainStep<Kind, Mode, F> step{};
    std::copy_n(extents.begin(), Kind::rank, step.extent);
    for (std::size_t k = 0; k < Kind::inputs; ++k) step.from[k] = in[k].data();
    for (Index left = steps - 1; left >= 0; --left) {
      for (std::size_t k = 0; k < Kind::outputs; ++k) step.to[k] = (left % 2 == 0 ? expected : spare)[k].data();
      loop(step);
      std::copy_n(step.to, Kind::outputs, step.from);
    }
  }

  template <class F> void step(const cobble::StencilOptions& options) const { step<F>(options, in, out); }

  template <class F, class Ins, class Outs>
  void step(const cobble::StencilOptions& options, const Ins& from, const Outs& to) const {
    const auto rows = [&](const Buffer<T>& buffer) {
      return std::apply([&](auto... sides) { return typename Kind::Rows(buffer.data(), sides...); }, extents);
    };
    [&]<std::size_t... W, std::size_t... C>(std::index_sequence<W...>, std::index_sequence<C...>) {
      cobble::stencil<Kind::radius>(
          Exec(), cobble::inputs(rows(from[W])..., cobble::centre(rows(from[Kind::windows + C]))...),
          std::apply([&](const auto&... all) { return cobble::outputs(rows(all)...); }, to), F{}, options);
    }(std::make_index_sequence<Kind::windows>(), std::make_index_sequence<Kind::inputs - Kind::windows>());
  }

  [[nodiscard]] bool is_right() const { return std::ranges::equal(out, expected, are_close<T>); }

  Extents extents;
  Index cells = 1;
  std::array<Buffer<T>, Kind::inputs> in;
  std::array<Buffer<T>, Kind::outputs> out;
  std::array<Buffer<T>, Kind::outputs> expected;
  std::array<Buffer<T>, Kind::outputs> spare;
};

/// Its "copy" is in cells too: those whose inputs and outputs a copy would move once.
inline Work work_on_cells(Index cells, Index bytes_of_cell, Index steps, const std::function<void()>& poison) {
  Work work{static_cast<double>(cells * bytes_of_cell), poison, {}};
  work.add_copy_ceiling();
  work.contenders.back().amount = static_cast<double>(cells);
  work.amount = static_cast<double>(cells * steps);
  return work;
}

/// Adds "Kokkos": the fastest of the loops for `step(loop, steps)`. Its result is the reference, so it runs at once.
template <int Rank, class Step>
void add_plain_steps(Work& work, const std::array<int, Rank>& extents, Index steps, const Step& step) {
  const auto loops = loops_over<Rank>(extents);
  Variants trials;
  for (const auto& loop : loops)
    trials.emplace_back([&] { step(loop, on_gpu ? 1 : cobble::detail::ceil_div(steps, 100)); });
  const std::function<void()> run = [step, steps, loop = loops[fastest_of(trials)]] { step(loop, steps); };
  const double seconds = seconds_of(run);
  work.contenders.push_back({"Kokkos", seconds < 0.2 ? run : [] {}, [] { return true; }});
  if (seconds >= 0.2) work.contenders.back().own_figure = [=] { return seconds; };
}

template <class Kind, Boundary Mode, class F>
Work stencil_work(const std::array<int, Kind::rank>& extents, Index steps) {
  const StencilData<Kind> data(extents);
  Work work = work_on_cells(data.cells, (Kind::inputs + Kind::outputs) * sizeof(typename Kind::T), steps, [=] {
    for (const auto& buffer : data.out) poisoner(buffer)();
  });
  work.add_cobble([=](Path path) { data.template step<F>({.path = path, .boundary = Mode, .steps = steps}); },
                  [=] { return data.is_right(); });
  add_plain_steps<Kind::rank>(work, extents, steps,
                              [=](const auto& loop, Index count) { data.template step_plainly<Mode, F>(loop, count); });
  return work;
}

template <class Kind, Boundary Mode, class F>
void add_stencil(const std::string& family, const std::string& label, const std::array<int, Kind::rank>& extents,
                 Index steps = 1, Portable portable = Portable::no) {
  add_row(
      family, label, "Gcell/s", {"copy", "Kokkos"}, [=] { return stencil_work<Kind, Mode, F>(extents, steps); },
      portable);
}

template <std::size_t Rank> std::array<int, Rank> cube(int side) {
  std::array<int, Rank> extents;
  extents.fill(side);
  return extents;
}

/// A weighted mean along the axes or, with Box, over the whole window, by loops as people write them.
template <class T, int Rank, int Radius, bool Box> struct Smooth {
  template <class Window> KOKKOS_FUNCTION T operator()(const Window& u) const {
    const auto at = [&](int i, [[maybe_unused]] int j, [[maybe_unused]] int k) {
      if constexpr (Rank == 1) {
        return u(i);
      } else if constexpr (Rank == 2) {
        return u(i, j);
      } else {
        return u(i, j, k);
      }
    };
    T sum = 0;
    if constexpr (Box) {
      constexpr int second = Rank > 1 ? Radius : 0;
      constexpr int third = Rank > 2 ? Radius : 0;
      constexpr T weight = T(0.01) / ((2 * Radius + 1) * (2 * second + 1) * (2 * third + 1));
      for (int i = -Radius; i <= Radius; ++i)
        for (int j = -second; j <= second; ++j)
          for (int k = -third; k <= third; ++k) sum += weight * static_cast<T>(100 + i + 3 * j + 9 * k) * at(i, j, k);
    } else {
      sum = T(0.4) * at(0, 0, 0);
      for (int r = 1; r <= Radius; ++r) {
        T arms = at(-r, 0, 0) + at(r, 0, 0);
        if (Rank > 1) arms += at(0, -r, 0) + at(0, r, 0);
        if (Rank > 2) arms += at(0, 0, -r) + at(0, 0, r);
        sum += T(0.6) / (Rank * Radius * (Radius + 1)) * static_cast<T>(Radius + 1 - r) * arms;
      }
    }
    return sum;
  }
};

} // namespace bench
