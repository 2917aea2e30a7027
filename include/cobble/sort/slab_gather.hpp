#pragma once

// A gather from an array that the last cache cannot hold, by positions that a stable sort has left in rising runs. They
// are cut into chunks, and the array into slabs. The chunks that start in one slab are taken together, so each sector
// of the array comes from memory about once, and not once for each of its elements.

#include <cobble/team/element_copy.hpp>
#include <cobble/team/fast_divmod.hpp>
#include <cobble/team/flat_loop.hpp>
#include <cobble/view/strided.hpp>

namespace cobble::detail {

inline constexpr int gathered_chunk = 32;

template <class Position> struct FindSlabs {
  KOKKOS_FUNCTION void operator()(Index chunk) const {
    slabs[chunk] = static_cast<std::uint8_t>(slab_size(static_cast<Index>(positions[chunk * gathered_chunk])).quotient);
  }

  Vector<Position> positions;
  FastDivmod slab_size;
  std::uint8_t* slabs;
};

/// A team lists those chunks of a stretch that belong to one slab, and sets `out[i] = value_at(i)` for each of their i.
template <class Exec, class Value, class ValueAt> struct GatherSlab {
  static constexpr int threads = 256;
  static constexpr int stretch = 16 * threads;
  static constexpr Index scratch = scratch_bytes<std::uint16_t>(stretch) + scratch_bytes<int>(1);

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    auto* const listed = team.template scratch<std::uint16_t>(stretch);
    int* const count = team.template scratch<int>(1);
    const FastDivmod::Result slab = stretches(team.index());
    const Index first = slab.remainder * stretch;
    if (team.rank() == 0) *count = 0;
    team.barrier();
    copy_striped<stretch / threads>(
        static_cast<int>(smaller<Index>(chunks - first, stretch)), team.rank(), threads,
        [&](int chunk) { return slabs[first + chunk]; },
        [&](int chunk, std::uint8_t its) {
          if (its == slab.quotient) listed[team.fetch_add(count, 1)] = static_cast<std::uint16_t>(chunk);
        });
    team.barrier();
    const auto place_of = [&](int n) {
      return (first + listed[n / gathered_chunk]) * gathered_chunk + n % gathered_chunk;
    };
    copy_striped<8>(
        *count * gathered_chunk, team.rank(), threads, [&](int n) { return value_at(smaller(place_of(n), size - 1)); },
        [&](int n, Value value) {
          if (place_of(n) < size) out[place_of(n)] = value;
        });
  }

  ValueAt value_at;
  Value* out;
  Index size;
  Index chunks;
  const std::uint8_t* slabs;
  FastDivmod stretches;
};

/// `out[i] = value_at(i)`, which reads element `positions[i]` of an array of as many elements, and of `array_bytes`.
/// `slabs` has room for each chunk.
template <class Exec, class Position, class Value, class ValueAt>
void gather_by_slabs(const Exec& exec, const Vector<Position>& positions, Index array_bytes, std::uint8_t* slabs,
                     const ValueAt& value_at, Value* out) {
  using Kernel = GatherSlab<Exec, Value, ValueAt>;
  const Index size = positions.size();
  const Index chunks = ceil_div(size, gathered_chunk);
  const Index count = smaller<Index>(ceil_div(12 * array_bytes, Traits<Exec>::device(exec).last_cache), 256);
  for_each_item(exec, "cobble::sort::find_slabs", chunks,
                FindSlabs<Position>{positions, FastDivmod(ceil_div(size, count)), slabs});
  const Index stretches = ceil_div(chunks, Kernel::stretch);
  launch(exec, "cobble::sort::gather_keys", {.teams = count * stretches, .scratch = Kernel::scratch},
         Kernel{value_at, out, size, chunks, slabs, FastDivmod(stretches)});
}

} // namespace cobble::detail
