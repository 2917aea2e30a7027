#pragma once

// A host thread moves its tile along z, with the last planes of every fused step in its cache. Level 0 is the inputs,
// and each step makes the next. Ghost cells stand for what lies beyond the boundary, so one loop serves all cells.
// Where a tile needs none, it reads the inputs where they are.

#include <cobble/stencil/step/host_planes.hpp>
#include <cobble/stencil/step/host_rows.hpp>

namespace cobble::detail {

/// What all tiles of a pass share. The parameters' axes are those of `order`.
template <class Params> struct HostPass {
  [[nodiscard]] int radius(int axis) const { return order.axis[axis] < 0 ? 0 : Params::radius; }

  /// Whether the steps keep to the domain along an axis. One that wraps is otherwise stepped in its halo too.
  [[nodiscard]] bool is_closed(int axis) const {
    return !params.axes[axis].wraps || (axis > 0 && tile[axis] == params.extent(axis));
  }

  /// The most cells that a tile keeps along an axis.
  [[nodiscard]] Index kept(int axis) const {
    const Index with_halo = tile[axis] + Index{2} * radius(axis) * params.steps;
    return is_closed(axis) ? std::min(with_halo, params.axes[axis].extent + 2 * radius(axis)) : with_halo;
  }

  /// The planes of a level. An input that does not change has only one level, which serves all steps.
  [[nodiscard]] int period(bool changes) const { return (changes ? 2 : params.steps + 1) * radius(0) + 1; }
  [[nodiscard]] int levels(bool changes) const {
    return !changes ? 1 : radius(0) > 0 ? params.steps : std::min(params.steps, 2);
  }
  [[nodiscard]] Index input_cells(bool changes) const {
    return Index{levels(changes)} * period(changes) * kept(1) * kept(2);
  }

  Params params;
  AxisOrder order;
  Index tile[3];
};

template <class Params, class Reducer> class HostTile {
  static constexpr int inputs = Params::inputs;
  static constexpr int outputs = Params::outputs;
  using Value = typename Reducer::Value;
  template <int K> using Cell = typename Params::template Cell<K>;
  template <int K> using OutCell = ItemOf<K, typename Params::OutCells>;
  template <int K> static constexpr bool changes = Params::repeats && K < outputs;

public:
  static Index scratch(const HostPass<Params>& pass) {
    Index bytes = scratch_bytes<Value>(pass.kept(2));
    for_each_constant<inputs>([&]<int K>() { bytes += scratch_bytes<Cell<K>>(pass.input_cells(changes<K>)); });
    for_each_constant<outputs>([&]<int K>() { bytes += scratch_bytes<OutCell<K>>(pass.tile[1] * pass.tile[2]); });
    return bytes;
  }

  /// For the outputs' cells from `corner`.
  template <class Team>
  HostTile(const Team& team, const HostPass<Params>& pass, const Reducer& reducer, const Index (&corner)[3])
      : pass_(pass), params_(pass.params), reducer_(reducer), terms_(team.template scratch<Value>(pass.kept(2))),
        levels_(
            tuple_from<inputs>([&]<int K>() { return team.template scratch<Cell<K>>(pass.input_cells(changes<K>)); })),
        staged_(tuple_from<outputs>(
            [&]<int K>() { return team.template scratch<OutCell<K>>(pass.tile[1] * pass.tile[2]); })) {
    for (int i = 0; i < 3; ++i) {
      const Index first = params_.dropped[i] + corner[i];
      made_[i] = {first, first + std::min(pass.tile[i], params_.extent(i) - corner[i])};
      first_[i] = read(i, 1).first;
      needs_ghosts_ = needs_ghosts_ || read(i, 1) != read(i, 1).within(Span{0, params_.axes[i].extent});
    }
    row_stride_ = pass.kept(2);
    plane_stride_ = pass.kept(1) * row_stride_;
  }

  template <class Collector> void run(Collector& collector) const {
    const int rz = pass_.radius(0);
    for (Index z = first_[0]; z < made_[0].end + rz * params_.steps; ++z) {
      for_each_constant<inputs>([&]<int K>() { load<K>(z); });
      for (int level = 1; level <= params_.steps; ++level)
        if (made(0, level).has(z - rz * level)) make_plane(level, z - rz * level, collector);
    }
  }

private:
  /// The cells of a level along an axis.
  [[nodiscard]] Span made(int axis, int level) const {
    const Span span = made_[axis].grown(Index{pass_.radius(axis)} * (params_.steps - level));
    return pass_.is_closed(axis) ? span.within(Span{0, params_.axes[axis].extent}) : span;
  }

  /// Those of the level before that they depend on, ghosts included.
  [[nodiscard]] Span read(int axis, int level) const {
    const auto& bounds = params_.axes[axis];
    const int radius = pass_.radius(axis);
    return made(axis, level).grown(radius).within(Span{bounds.first_free - radius, bounds.end_free + radius});
  }

  template <int K> [[nodiscard]] bool is_read_in_place() const {
    const bool stays_inside = !needs_ghosts_ || (!Params::template is_windowed<K> && params_.steps == 1);
    return ItemOf<K, typename Params::InFields>::components == 0 && item<K>(params_.in).stride[2] == 1 && stays_inside;
  }

  template <int K> [[nodiscard]] HostPlanes<Cell<K>> in_scratch(int level) const {
    const int period = pass_.period(changes<K>);
    const int number = !changes<K> ? 0 : period > 1 ? level : level % 2;
    return {item<K>(levels_) + number * period * plane_stride_,
            {first_[0], first_[1], first_[2]},
            {plane_stride_, row_stride_, 1},
            period};
  }

  template <int K> [[nodiscard]] HostPlanes<const Cell<K>> source(int level) const {
    if constexpr (const auto& in = item<K>(params_.in); ItemOf<K, typename Params::InFields>::components == 0) {
      if ((level == 0 || !changes<K>) && is_read_in_place<K>())
        return {in.data, {}, {in.stride[0], in.stride[1], 1}, 0};
    }
    return in_scratch<K>(level);
  }

  template <int K> [[nodiscard]] bool is_written_in_place() const {
    return ItemOf<K, typename Params::OutFields>::components == 0 && item<K>(params_.out).stride[2] == 1;
  }

  template <int K> [[nodiscard]] HostPlanes<OutCell<K>> target([[maybe_unused]] int level) const {
    if constexpr (changes<K>) {
      if (level < params_.steps) return in_scratch<K>(level);
    }
    if constexpr (const auto& out = item<K>(params_.out); ItemOf<K, typename Params::OutFields>::components == 0) {
      const Index* const dropped = params_.dropped;
      if (is_written_in_place<K>())
        return {out.data, {dropped[0], dropped[1], dropped[2]}, {out.stride[0], out.stride[1], 1}, 0};
    }
    return {item<K>(staged_), {0, made_[1].first, made_[2].first}, {0, pass_.tile[2], 1}, 1};
  }

  /// Sets a rectangle of input K's scratch to the cells of a field, or to the fill if any of `at` is `filled`.
  template <int K, class From>
  void set(const HostPlanes<Cell<K>>& planes, Index z, Span rows, Span cols, const Index (&at)[3], From from) const {
    const auto to = planes.from(z, rows.first, cols.first);
    if ((at[0] | at[1] | at[2]) >= 0) return copy_rectangle(from(), to, rows.count(), cols.count());
    copy_rectangle(CellField<const Cell<K>>{{&item<K>(params_.fill)}}, to, rows.count(), cols.count());
  }

  template <int K> void load(Index z) const {
    const auto span = [&](int axis) { return Params::template is_windowed<K> ? read(axis, 1) : made(axis, 1); };
    if (is_read_in_place<K>() || !span(0).has(z)) return;
    const Index from_z = source_index(z, params_.axes[0].extent, params_.axes[0].sides);
    for_each_source(params_.axes[1], span(1), [&](Span rows, Index from_y) {
      for_each_source(params_.axes[2], span(2), [&](Span cols, Index from_x) {
        set<K>(in_scratch<K>(0), z, rows, cols, {from_z, from_y, from_x},
               [&] { return starting_at(item<K>(params_.in), from_z, from_y, from_x); });
      });
    });
  }

  /// The ghosts of a plane that has just been made.
  template <int K> void set_ghosts_around(int level, Index z) const {
    const auto planes = in_scratch<K>(level);
    for (int axis = 2; axis > 0; --axis) {
      if (!pass_.is_closed(axis)) continue;
      const Span span = read(axis, level + 1);
      const Span along = axis == 2 ? made(1, level) : read(2, level + 1);
      const Span inside = span.within(Span{0, params_.axes[axis].extent});
      for (const Span ghosts : {Span{span.first, inside.first}, Span{inside.end, span.end}}) {
        for (Index i = ghosts.first; i < ghosts.end; ++i) {
          const Index from = source_index(i, params_.axes[axis].extent, params_.axes[axis].sides);
          const Span line{i, i + 1};
          set<K>(planes, z, axis == 2 ? along : line, axis == 2 ? line : along, {from, 0, 0},
                 [&] { return axis == 2 ? planes.from(z, along.first, from) : planes.from(z, from, along.first); });
        }
      }
    }
  }

  /// The whole planes of ghosts that plane `z` of the next level reads.
  template <int K> void set_ghost_planes(int level, Index z) const {
    const auto planes = in_scratch<K>(level);
    const Span near = Span{z, z + 1}.grown(pass_.radius(0)).within(read(0, level + 1));
    for (Index i = near.first; i < near.end && pass_.is_closed(0); ++i) {
      if (Span{0, params_.axes[0].extent}.has(i)) continue;
      const Index from = source_index(i, params_.axes[0].extent, params_.axes[0].sides);
      const Span rows = read(1, level + 1);
      const Span cols = read(2, level + 1);
      set<K>(planes, i, rows, cols, {from, 0, 0}, [&] { return planes.from(from, rows.first, cols.first); });
    }
  }

  template <class Collector> void make_plane(int level, Index z, Collector& collector) const {
    for_each_constant<inputs>([&]<int K>() {
      if constexpr (changes<K> && Params::template is_windowed<K>)
        if (level > 1 && needs_ghosts_) set_ghost_planes<K>(level - 1, z);
    });
    const auto sources = tuple_from<inputs>([&]<int K>() { return source<K>(level - 1); });
    const auto targets = tuple_from<outputs>([&]<int K>() { return target<K>(level); });
    const Span rows = made(1, level);
    const Span cols = made(2, level);
    const auto& axes = params_.axes;
    const Span free_rows = rows.within(axes[0].is_free(z) ? Span{axes[1].first_free, axes[1].end_free} : Span{});
    const Span free_cols = cols.within(Span{axes[2].first_free, axes[2].end_free});
    for_each_unwrapped(axes[1], free_rows, [&](Span some_rows) {
      for_each_unwrapped(axes[2], free_cols,
                         [&](Span some_cols) { update(sources, targets, level, z, some_rows, some_cols, collector); });
    });
    keep(sources, targets, z, {rows.first, free_rows.first}, cols);
    keep(sources, targets, z, {free_rows.end, rows.end}, cols);
    keep(sources, targets, z, free_rows, {cols.first, free_cols.first});
    keep(sources, targets, z, free_rows, {free_cols.end, cols.end});

    for_each_constant<outputs>([&]<int K>() {
      if constexpr (changes<K> && Params::template is_windowed<K>)
        if (level < params_.steps && needs_ghosts_) set_ghosts_around<K>(level, z);
      if (level < params_.steps || is_written_in_place<K>()) return;
      const Index* const dropped = params_.dropped;
      copy_rectangle(
          item<K>(targets).from(z, rows.first, cols.first),
          starting_at(item<K>(params_.out), z - dropped[0], rows.first - dropped[1], cols.first - dropped[2]),
          rows.count(), cols.count());
    });
  }

  template <class Sources, class Targets, class Collector>
  void update(const Sources& sources, const Targets& targets, int level, Index z, Span rows, Span cols,
              Collector& collector) const {
    constexpr int rank = Params::rank;
    const auto& axes = params_.axes;
    const HostRows<Params> cells{
        tuple_from<inputs>([&]<int K>() {
          const auto& planes = item<K>(sources);
          const int slot = planes.slot(z);
          return RowsIn<Cell<K>, rank>{
              planes.origin(z, rows.first, cols.first), slot * planes.stride[0], planes.stride[1],
              layout_of<rank>(pass_.order, planes.stride, slot < pass_.radius(0) ? slot + planes.period : slot,
                              planes.period)};
        }),
        tuple_from<outputs>([&]<int K>() {
          return RowsOut<OutCell<K>>{item<K>(targets).from(z, rows.first, cols.first).data, item<K>(targets).stride[1]};
        }),
        position_of<rank>(pass_.order, axes, {axes[0].cell(z), axes[1].cell(rows.first), axes[2].cell(cols.first)},
                          params_.first_step + level - 1),
        pass_.order.axis[1],
        rows.count(),
        cols.count()};
    constexpr AxisOrder natural = Params::order();
    if (pass_.order.axis[2] == natural.axis[2])
      return step_rows<natural.axis[2]>(params_, reducer_, cells, terms_, collector);
    if constexpr (rank > 1) step_rows<natural.axis[rank - 2]>(params_, reducer_, cells, terms_, collector);
  }

  /// Copies a rectangle of a fixed border.
  template <class Sources, class Targets>
  static void keep(const Sources& sources, const Targets& targets, Index z, Span rows, Span cols) {
    if (rows.count() == 0 || cols.count() == 0) return;
    const auto from = tuple_from<inputs>([&]<int K>() { return item<K>(sources).from(z, rows.first, cols.first); });
    const auto to = tuple_from<outputs>([&]<int K>() { return item<K>(targets).from(z, rows.first, cols.first); });
    for (Index i = 0; i < rows.count(); ++i) {
      for (Index j = 0; j < cols.count(); ++j) {
        const auto cells = copied_cells<typename Params::InFields, typename Params::OutFields>(
            [&]<int K>() { return item<K>(from).data[i * item<K>(from).stride[1] + j]; });
        for_each_constant<outputs>([&]<int K>() { item<K>(to).data[i * item<K>(to).stride[1] + j] = item<K>(cells); });
      }
    }
  }

  const HostPass<Params>& pass_;
  const Params& params_;
  const Reducer& reducer_;
  Value* terms_;
  EachOf<typename Params::Cells, std::add_pointer_t> levels_;
  EachOf<typename Params::OutCells, std::add_pointer_t> staged_; ///< For outputs whose rows are not dense.
  Span made_[3];                                                 ///< By the last step.
  Index first_[3] = {};                                          ///< Of the cells in scratch.
  Index row_stride_ = 0;
  Index plane_stride_ = 0;
  bool needs_ghosts_ = false;
};

} // namespace cobble::detail
