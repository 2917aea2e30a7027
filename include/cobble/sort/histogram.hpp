#pragma once

// Each team counts its share in scratch, and adds that to the result once. Bins that outgrow scratch are cut into a few
// slices, each with teams of its own that read all elements. Beyond that, threads add to the result itself.

#include <cobble/backend/pack.hpp>
#include <cobble/sort/bins.hpp>
#include <cobble/team/flat_loop.hpp>
#include <cobble/team/histogram.hpp>
#include <cobble/team/run.hpp>
#include <cobble/team/walk.hpp>
#include <cobble/view/checks.hpp>

namespace cobble {

namespace detail {

template <class T, class BinOf, class Count> struct HistogramParams {
  using Element = T;
  using Counter = Count;

  const T* x;
  Walk places;
  bool is_dense;
  BinOf bin_of;
  Vector<Count> counts;
  Index slices = 1;
  int slice_bins = 0; ///< In scratch; 0 leaves all to atomics in memory.
  int copies = 1;
};

template <class Exec, class Params> struct CountBins {
  using T = typename Params::Element;
  using Count = typename Params::Counter;
  static constexpr int threads = team_threads<Exec, widest_team<Exec>>;
  static constexpr int width = pack_width<Exec, T>;
  static constexpr int packs = 2;
  static constexpr Index tile = GpuSpace<Exec> ? threads * packs * width : 1 << 14;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const bool is_private = params.slice_bins > 0;
    const Index first_bin = team.index() % params.slices * params.slice_bins;
    const Index bins =
        is_private ? smaller<Index>(params.counts.size() - first_bin, params.slice_bins) : params.counts.size();
    const auto add_to_result = [&](Index bin, unsigned count) {
      using Word = UnsignedOf<sizeof(Count)>; // Kokkos has no native atomics for long long.
      Kokkos::atomic_add(reinterpret_cast<Word*>(&params.counts[first_bin + bin]), Word{count});
    };
    const TeamHistogram counts(team, is_private ? static_cast<int>(bins) : 0, params.copies);
    const auto for_each_bin = [&](auto visit) {
      for_each_element(team, [&, bin_of = params.bin_of](const T& element) {
        const auto bin = static_cast<std::uint64_t>(bin_of(element)) - static_cast<std::uint64_t>(first_bin);
        if (bin < static_cast<std::uint64_t>(bins)) visit(static_cast<Index>(bin));
      });
    };

    if (is_private && (CpuSpace<Exec> || params.copies > 1)) {
      for_each_bin([&](Index bin) { counts.add(team, static_cast<int>(bin)); });
    } else {
      // Threads share each counter, so they hold a run of equal bins back.
      Index held = 0;
      unsigned run = 0;
      const auto release = [&] {
        if (run > 0) is_private ? counts.add(team, static_cast<int>(held), run) : add_to_result(held, run);
      };
      for_each_bin([&](Index bin) {
        if (bin != held) {
          release();
          held = bin;
          run = 0;
        }
        ++run;
      });
      release();
    }
    counts.for_each(team, add_to_result);
  }

  /// Visits this thread's share of the elements.
  template <class Visit> KOKKOS_FORCEINLINE_FUNCTION void for_each_element(const Team<Exec>& team, Visit visit) const {
    const Index size = params.places.size();
    // Tiles start packs, so the first is short if the view does not.
    const auto skew =
        params.is_dense ? static_cast<Index>(reinterpret_cast<std::uintptr_t>(params.x) / sizeof(T) % width) : 0;
    const Index step = team.count() / params.slices * tile;
    COBBLE_KEEP_ROLLED
    for (Index first = team.index() / params.slices * tile - skew; first < size; first += step) {
      if (params.is_dense && first >= 0 && first + tile <= size) {
        visit_whole_tile(params.x + first + team.rank() * width, visit);
        continue;
      }
      COBBLE_KEEP_ROLLED
      for (Index i = larger<Index>(first, 0) + team.rank(); i < smaller(first + tile, size); i += threads)
        visit(params.x[params.places(i).x]);
    }
  }

  template <class Visit> KOKKOS_FORCEINLINE_FUNCTION static void visit_whole_tile(const T* own, Visit& visit) {
    if constexpr (CpuSpace<Exec>) {
      for (Index i = 0; i < tile; ++i) visit(own[i]);
    } else {
      Pack<T, width> loaded[packs];
      COBBLE_UNROLL
      for (int i = 0; i < packs; ++i) loaded[i] = load_pack<width>(own + i * threads * width);
      COBBLE_UNROLL
      for (int i = 0; i < packs * width; ++i) visit(loaded[i / width][i % width]);
    }
  }

  Params params;
};

template <class Count> struct ZeroCounts {
  KOKKOS_FUNCTION void operator()(Index i) const { counts[i] = 0; }

  Vector<Count> counts;
};

/// Decides what a team keeps in scratch.
template <class Exec, class Params> void share_bins(const Exec& exec, Params& params) {
  constexpr Index most_slices = 4;
  constexpr Index counters_for_copies = 8192;
  const model::Device device = Traits<Exec>::device(exec);
  const Index bins = params.counts.size();
  // A host thread's counters are in memory, and are worth clearing if it has as many elements.
  const Index most = GpuSpace<Exec> ? device.scratch_per_team / bytes_of<unsigned>
                                    : clamped<Index>(params.places.size() / device.units, counters_for_copies, 1 << 30);
  const Index slices = ceil_div(bins, most);
  if (slices > (GpuSpace<Exec> ? most_slices : 1)) return;
  params.slices = slices;
  params.slice_bins = static_cast<int>(ceil_div(bins, slices));
  while (2 * params.copies <= Traits<Exec>::lanes && 2 * params.copies * bins <= counters_for_copies)
    params.copies *= 2;
}

template <class Exec, View X, class BinOf, View Counts>
void count_bins(const Call& call, const Exec& exec, const X& x, const BinOf& bin_of, const Counts& counts) {
  using Count = Element<Counts>;
  using Params = HistogramParams<Element<X>, BinOf, Count>;
  using Kernel = CountBins<Exec, Params>;
  static_assert(sizeof(Count) >= 4, "cobble::histogram: the counts must have 32 or 64 bits");
  const Index size = as_input(x).size();
  check_holds(call.name, counts, size);
  check_input<Exec>(call.name, x);
  check_output<Exec>(call.name, counts, x);
  if (counts.size() == 0) return call.publish_no_kernel("there are no bins");

  const Axes axes = simplified(paired_axes(as_input(x), as_input(x)), &Offsets::x);
  Params params{data_of(x), Walk(axes), axes.rank == 1 && axes.axis[0].stride.x == 1, bin_of, as_output(counts)};
  share_bins(exec, params);
  const Index scratch = TeamHistogram::bytes_for(params.slice_bins, params.copies);
  const Index resident = resident_teams<Kernel>(exec, {.scratch = scratch}) / params.slices;
  const Index shares_for_32_bits = size / (Index{1} << 31) + 1;
  const Index shares = larger(smaller(resident, ceil_div(size, Kernel::tile)), shares_for_32_bits);

  const Index bins = params.counts.size();
  const double read = bytes_in<Element<X>>(size);
  const double traffic = static_cast<double>(params.slices) * read + bytes_in<Count>(bins) +
                         2 * bytes_in<Count>(params.slice_bins > 0 ? shares * bins : size);
  const Launch shape{.teams = shares * params.slices, .scratch = scratch};
  reserve_scratch(exec, shape);
  for_each_item(exec, "cobble::histogram::zero", bins, ZeroCounts<Count>{params.counts});
  run(call, exec,
      {params.slice_bins > 0 ? "cobble::histogram::scratch" : "cobble::histogram::atomics",
       call.why_portable(),
       {Kernel::tile},
       traffic,
       read + bytes_in<Count>(bins)},
      shape, Kernel{params});
}

} // namespace detail

/// Sets `counts(i)` to how many elements of `x` equal i. It does not wait.
template <ExecutionSpace Exec, View X, View Counts>
void histogram(const Exec& exec, const X& x, const Counts& counts, const Options& options = {}) {
  static_assert(std::integral<detail::Element<X>>,
                "cobble::histogram: elements that are not integers need cobble::Bins{low, high}");
  detail::count_bins({"histogram", options}, exec, x, detail::IntegerBins{}, counts);
}

/// Sets `counts(i)` to how many elements of `x` fall in bin i, as numpy.histogram does. It does not wait.
template <ExecutionSpace Exec, View X, View Counts>
void histogram(const Exec& exec, const X& x, const Bins& bins, const Counts& counts, const Options& options = {}) {
  using namespace detail;
  using T = Element<X>;
  static_assert(Real<T>, "cobble::histogram: the elements must be real numbers");
  using Edge = std::conditional_t<std::same_as<Computed<T>, float>, float, double>;
  const Call call("histogram", options);
  count_bins(call, exec, x, EvenBins<Edge>(call.name, bins, larger<Index>(as_input(counts).size(), 1)), counts);
}

} // namespace cobble
