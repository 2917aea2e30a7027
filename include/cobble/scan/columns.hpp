#pragma once

// The scan along a slow axis. Neighbouring threads take neighbouring columns, and each column has a look-back of its
// own, so a few long columns fill the device as well as many short ones do.

#include <cobble/scan/tiles.hpp>

namespace cobble::detail {

/// A tile has `strips` of Items rows in each of its columns. A thread scans one strip, and a run of lanes those of one
/// column.
template <class Exec, class Params> struct ScanColumns {
  using T = typename Params::Element;
  using Value = typename Params::Value;
  // Every lane group looks back, which long strips make up for.
  static constexpr int teams_per_unit = 2;
  using Shape = TileShape<Exec, T, static_cast<int>(larger<Index>(most_scratch<Exec> / teams_per_unit / 256 - 12, 48))>;
  static constexpr int threads = Shape::threads;
  static constexpr int items = smaller(Shape::items, 256);
  static constexpr Index scratch = scratch_bytes<T>(threads * items) + scratch_bytes<Value>(threads);

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const int width = threads >> strip_bits;
    const int strips = 1 << strip_bits;
    const auto [down, across] = tiles_across(prefixes.take_tile(team));
    const int strip = team.rank() / width;
    const int column = team.rank() & (width - 1);
    const bool exists = across * width + column < columns.size();
    const Index top = (down * strips + strip) * items;
    const int count = exists ? static_cast<int>(clamped<Index>(params.size - top, 0, items)) : 0;
    const Offsets start = columns(exists ? across * width + column : 0) + params.places(top);

    T* const own = team.template scratch<T>(threads * items) + team.rank();
    const T* const x = params.x + start.x;
    const auto at = [&](int i) -> const T& { return x[params.places(i).x]; };
    const auto place = [&](int i) -> T& { return own[i * threads]; };
    if (CopiesAsynchronously<Exec, T> && count == items) {
      start_elements<Exec, items>(items, at, place);
    } else {
      start_batches<Exec, larger<int>(36 / sizeof(T), 1)>(count, at, place);
    }
    prefetch_rows(team, down * strips * items);
    await_elements<Exec>();
    auto* const totals = team.template scratch<Value>(threads);
    totals[column * strips + strip] =
        params.template reduced<items>({}, count, [&](int i) { return own[i * threads]; });
    team.barrier();
    const Scanned<Value> above = lane_scan(team, totals[team.rank()], params.op, strips);
    const Index scan = across * width + (team.rank() >> strip_bits);
    totals[team.rank()] =
        params.op(prefixes.before_by_lanes(team, scan, down, above.total, params.op), above.exclusive);
    team.barrier();
    ThreadScanner<Params> result_of(params, {}, totals[column * strips + strip]);
    auto* const out = params.out + start.y;
    for_all_or_first<items>(count, [&](int i) { out[params.places(i).y] = result_of(own[i * threads]); });
  }

  /// Where the rows are a line of the cache at most, all tiles wait for the same scans, and ask for a later one's rows.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_rows(const Team<Exec>& team, Index top) const {
    const int rows = items << strip_bits;
    if (rows_ahead == 0 || top + rows_ahead + rows > params.size) return;
    const T* const first = params.x + params.places(top + rows_ahead).x;
    COBBLE_KEEP_ROLLED
    for (int row = team.rank(); row < rows; row += threads) prefetch_to_last_cache(first + params.places(row).x);
  }

  Params params; ///< Of one column.
  Walk columns;
  FastDivmod tiles_across;
  int strip_bits;
  Index rows_ahead;
  TilePrefixes<Value> prefixes;
};

/// A tile's rows are added to a row of running results, which vectorises.
template <class Exec, class Params> struct HostScanColumns {
  using Value = typename Params::Value;
  static constexpr Index rows = 128;
  static constexpr Index widest = larger<Index>(2048 / bytes_of<Value>, 1);

  void operator()(const Team<Exec>& team) const {
    const Index ticket = prefixes.take_tile(team);
    const Index down = ticket / (across * planes.size());
    const Index plane = ticket / across % planes.size();
    const Index left = ticket % across * widest;
    const Index width = smaller(fastest.extent - left, widest);
    const Index height = smaller(params.size - down * rows, rows);
    const Offsets start = planes(plane) + left * fastest.stride + params.places(down * rows);
    const auto op = params.op;
    const auto for_each_cell = [=, down_by = params.places, by = fastest.stride](auto visit) {
      for (Index i = 0; i < height; ++i) {
        COBBLE_INDEPENDENT
        for (Index j = 0; j < width; ++j) visit(j, start + down_by(i) + j * by);
      }
    };

    Value prefix[widest];
    Value run[widest];
    std::fill_n(run, width, identity_of<Value>(op));
    if (params.size > rows)
      for_each_cell([&, x = params.x](Index j, Offsets at) { run[j] = op(run[j], convert<Value>(x[at.x])); });
    for (Index j = 0; j < width; ++j) {
      prefix[j] = prefixes.before_by_lanes(team, plane * fastest.extent + left + j, down, run[j], op);
      run[j] = identity_of<Value>(op);
    }
    for_each_cell([&, x = params.x, out = params.out, exclusive = params.exclusive](Index j, Offsets at) {
      const Value earlier = run[j];
      run[j] = op(earlier, convert<Value>(x[at.x]));
      out[at.y] = convert<typename Params::Output>(op(prefix[j], exclusive ? earlier : run[j]));
    });
  }

  Params params;
  Axis fastest;
  Walk planes;
  Index across;
  TilePrefixes<Value> prefixes;
};

/// With fewer, a tile would have more strips than a group has lanes.
inline constexpr Index fewest_columns = 8;

/// `kept` are the other axes, simplified.
template <class Exec, class Params>
void scan_columns(const Call& call, const Exec& exec, const Params& params, const Axes& kept) {
  using Value = typename Params::Value;
  const Index size = params.size * kept.size();
  const double bound = bytes_in<typename Params::Element>(size) + bytes_in<typename Params::Output>(size);
  const auto choice = [&](const char* name, const char* reason, Index rows, Index cols, Index look_back_bytes) {
    return Choice{name, reason, {rows, cols}, bound + 3 * bytes_in<char>(look_back_bytes), bound};
  };
  if constexpr (CpuSpace<Exec>) {
    if (call.path != Path::portable) {
      using Kernel = HostScanColumns<Exec, Params>;
      const Walk planes(kept.without(0));
      const Index down = ceil_div(params.size, Kernel::rows);
      const Index across = ceil_div(kept.axis[0].extent, Kernel::widest);
      const LookBack<Value, Exec> look_back(exec, {.tiles = down, .scans = kept.size()});
      return run(call, exec,
                 choice("cobble::scan::host_columns", "host space", Kernel::rows, Kernel::widest, look_back.bytes()),
                 {.teams = down * across * planes.size(), .scratch = TaskSource::bytes},
                 Kernel{params, kept.axis[0], planes, across, look_back.prefixes()});
    }
  }
  using Kernel = ScanColumns<Exec, Params>;
  // Strips enough for a column, up to 8, or more where the columns leave threads over.
  const Index most_strips = smaller<Index>(larger<Index>(8, Kernel::threads / kept.size()), Traits<Exec>::lanes);
  int strip_bits = 0;
  while (Kernel::items << strip_bits < params.size && 2 << strip_bits <= most_strips) ++strip_bits;
  const Index width = Kernel::threads >> strip_bits;
  const Index rows = Kernel::items << strip_bits;
  const Index down = ceil_div(params.size, rows);
  const Index across = ceil_div(kept.size(), width);
  constexpr Index bytes = bytes_of<typename Params::Element>;
  const Index rows_ahead = across == 1 && width * bytes <= 128 && kept.axis[0].stride.x == 1
                               ? round_up(ceil_div(2 * prefetch_distance, kept.size() * bytes), rows)
                               : 0;
  const LookBack<Value, Exec> look_back(exec, {.tiles = down, .scans = across * width, .width = 1 << strip_bits});
  run(call, exec, choice("cobble::scan::columns", call.why_portable(), rows, width, look_back.bytes()),
      {.teams = down * across, .scratch = Kernel::scratch},
      Kernel{params, Walk(kept), FastDivmod(across), strip_bits, rows_ahead, look_back.prefixes()});
}

} // namespace cobble::detail
