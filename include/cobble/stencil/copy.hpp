#pragma once

// Copies of thin borders and halos, for which the layout family's kernels would cost more to compile than they save.

#include <cobble/stencil/cell_field.hpp>
#include <cobble/team/fast_divmod.hpp>
#include <cobble/team/launch.hpp>
#include <cobble/view/tuple.hpp>

namespace cobble::detail {

template <int K, class Ins, class Outs>
concept HasLikeInput = K < Ins::size && CellConvertsTo<typename ItemOf<K, Ins>::Cell, typename ItemOf<K, Outs>::Cell>;

/// The cells of the outputs where nothing is computed: `cell_of<K>()` of input K, or zero if there is none like it.
template <class Ins, class Outs, class CellOf> KOKKOS_FORCEINLINE_FUNCTION auto copied_cells(CellOf cell_of) {
  return tuple_from<Outs::size>([&]<int K>() {
    using Cell = typename ItemOf<K, Outs>::Cell;
    if constexpr (HasLikeInput<K, Ins, Outs>) {
      return convert_cell<Cell>(cell_of.template operator()<K>());
    } else {
      return Cell{};
    }
  });
}

template <class Exec, class Ins, class Outs> struct CopyFields {
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int rounds = threads > 1 ? 1 : 256;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    for (int round = 0; round < rounds; ++round) {
      const FastDivmod::Result row = across((team.index() * rounds + round) * threads + team.rank());
      const FastDivmod::Result plane = down(row.quotient);
      const Index at[] = {plane.quotient, plane.remainder, row.remainder};
      if (at[0] >= item<0>(to).extent[0]) return;
      // An output may be another input, so all are read first.
      const auto cells = copied_cells<Ins, Outs>([&]<int K>() {
        return is_chosen(K) ? item<K>(from).load(at[0], at[1], at[2]) : typename ItemOf<K, Ins>::Cell{};
      });
      for_each_constant<Outs::size>([&]<int K>() {
        if (is_chosen(K)) item<K>(to).store(item<K>(cells), at[0], at[1], at[2]);
      });
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_chosen(int field) const { return (chosen >> field & 1U) != 0; }

  Ins from;
  Outs to;
  unsigned chosen;
  FastDivmod across;
  FastDivmod down;
};

/// Between tuples of CellFields of equal extents. `chosen` has a bit for each field.
template <class Exec, class Ins, class Outs>
void copy_fields(const Exec& exec, const char* label, const Ins& from, const Outs& to, unsigned chosen = ~0U) {
  using Kernel = CopyFields<Exec, Ins, Outs>;
  const auto& first = item<0>(to);
  if (first.size() > 0 && chosen != 0)
    launch(exec, label, {.teams = ceil_div(first.size(), Kernel::threads * Kernel::rounds)},
           Kernel{from, to, chosen, FastDivmod(first.extent[2]), FastDivmod(first.extent[1])});
}

inline constexpr const char* border_label = "cobble::filter::border";

template <class Exec, class In, class Out>
void copy_slab(const Exec& exec, const Field<const In>& from, const Field<Out>& to) {
  copy_fields(exec, border_label, Tuple<CellField<const In>>{{{from}}}, Tuple<CellField<Out>>{{{to}}});
}

/// The `count` cells from `first` of each of a tuple's fields.
template <class Fields> Fields boxes_of(Fields fields, const Index (&first)[3], const Index (&count)[3]) {
  for_each_constant<Fields::size>([&]<int K>() {
    auto& field = item<K>(fields);
    for (int i = 0; i < 3; ++i) field = slab(field, i, field.data == nullptr ? 0 : first[i], count[i]);
  });
  return fields;
}

} // namespace cobble::detail
