#pragma once

// Sorts of the positions of keys that stay where they are, in one copy of the keys and positions. A sort moves records
// between two places, and so has room for half of each key. Numbers are therefore sorted by their low half and then by
// their high half, and keys that are compared are read anew in each pass.

#include <cobble/sort/choose.hpp>
#include <cobble/sort/slab_gather.hpp>

namespace cobble::detail {

/// Records of which only the positions are stored. `key_of(position)` gives the rest.
template <class K, class KeyOf, class Position> struct IndirectRecords {
  using Key = K;
  using Item = Record<Key, Position>;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index size() const { return positions.extent[0]; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Key key(Index i) const { return key_of(static_cast<Index>(positions[i])); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Item get(Index i) const { return {key(i), positions[i]}; }
  KOKKOS_FORCEINLINE_FUNCTION void set(Index i, const Item& item) const { positions[i] = item.value; }
  [[nodiscard]] double pass_bytes() const { return bytes_in<Key>(size()) + 2 * bytes_in<Position>(size()); }

  KeyOf key_of;
  Vector<Position> positions;
};

template <class Exec, class Key, class KeyOf, class Position>
class SpareRecords<Exec, IndirectRecords<Key, KeyOf, Position>> {
  using Data = IndirectRecords<Key, KeyOf, Position>;

public:
  SpareRecords(const Exec& exec, const Data& data, Index count)
      : positions_(exec, count), records_{data.key_of, as_vector(positions_.data(), count)} {}

  [[nodiscard]] Data records() const { return records_; }

private:
  Workspace<Position, Exec> positions_;
  Data records_;
};

template <class Position> struct NumberPositions {
  KOKKOS_FUNCTION void operator()(Index i) const { positions[i] = static_cast<Position>(i); }

  Vector<Position> positions;
};

/// The bits from `shift` on of each position's key. The lowest bits come first, while the positions are still 0, 1, ...
template <class Key, class KeyOf, class Part, class Position> struct KeyParts {
  /// A key that is one part is never shifted. Unless it is told so, nvcc 12.4 optimises its gather for ever.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int skipped() const { return sizeof(Key) > sizeof(Part) ? shift : 0; }

  KOKKOS_FORCEINLINE_FUNCTION Part operator()(Index i) const {
    return static_cast<Part>(order(key_of(skipped() == 0 ? i : static_cast<Index>(positions[i]))) >> skipped());
  }

  KeyOf key_of;
  RadixOrder<Key> order;
  Vector<Position> positions;
  int shift;
};

/// With the lowest bits it numbers the positions too.
template <class Parts, class Part, class Position> struct GatherKeyParts {
  KOKKOS_FUNCTION void operator()(Index i) const {
    if (part_at.skipped() == 0) part_at.positions[i] = static_cast<Position>(i);
    parts[i] = part_at(i);
  }

  Parts part_at;
  Part* parts;
};

/// Half a key of so many bytes, or a byte.
template <std::size_t Bytes> using HalfKey = UnsignedOf<clamped<std::size_t>(Bytes / 2, 1, 4)>;

/// Sorts by one Part after another of the keys' lowest `bits`.
template <class Part, class Exec, class Key, class KeyOf, class Position>
void sort_by_parts(const Call& call, const Exec& exec, const IndirectRecords<Key, KeyOf, Position>& data,
                   NaturalOrder<Key> order, int bits) {
  constexpr int part_bits = 8 * sizeof(Part);
  const Workspace<Part, Exec> parts(exec, data.size());
  const int rounds = larger((bits + part_bits - 1) / part_bits, 1);
  // After a sort by a Part of over 16 bits, the runs of rising positions are too short.
  constexpr bool may_have_slabs = GpuSpace<Exec> && sizeof(Part) <= 2 && sizeof(Key) > sizeof(Part);
  const Index key_bytes = 2 * bytes_of<Part> * data.size();
  const Index cache = Traits<Exec>::device(exec).last_cache;
  const bool has_slabs = may_have_slabs && rounds == 2 && cache > 0 && key_bytes > cache;
  const Workspace<std::uint8_t, Exec> slabs(exec, has_slabs ? ceil_div(data.size(), gathered_chunk) : 0);
  const auto gather = [&](int round) {
    using Parts = KeyParts<Key, KeyOf, Part, Position>;
    const Parts part_at{data.key_of, RadixOrder<Key>(order), data.positions, round * part_bits};
    if constexpr (may_have_slabs) {
      if (has_slabs && round == 1)
        return gather_by_slabs(exec, data.positions, key_bytes, slabs.data(), part_at, parts.data());
    }
    for_each_item(exec, "cobble::sort::gather_keys", data.size(),
                  GatherKeyParts<Parts, Part, Position>{part_at, parts.data()});
  };
  const Records<Part, OpaqueOf<Position>> records{as_vector(parts.data(), data.size()), as_opaque(data.positions)};
  radix_sort(call, exec, records, NaturalOrder<Part>{},
             {rounds, gather, bytes_in<Key>(data.size()) + records.pass_bytes() / 2});
}

/// Sets `positions` to the i of each `key_of(i)`, in order. The caller's keys have KeyBytes each, and as numbers they
/// differ only in their lowest `bits`.
template <class Key, std::size_t KeyBytes = sizeof(Key), class Exec, class KeyOf, class Position, class Order>
void sort_positions(const Call& call, const Exec& exec, const KeyOf& key_of, const Vector<Position>& positions,
                    const Order& order, [[maybe_unused]] int bits = 8 * sizeof(Key)) {
  using Data = IndirectRecords<Key, KeyOf, Position>;
  const Data data{key_of, positions};
  const auto number = [&] {
    for_each_item(exec, "cobble::sort::number", positions.size(), NumberPositions<Position>{positions});
  };
  if (data.size() < 2) {
    number();
    return call.publish_no_kernel("there is nothing to sort");
  }
  choose_sort(call, exec, data, order, number,
              [&](const auto& natural) { sort_by_parts<HalfKey<KeyBytes>>(call, exec, data, natural, bits); });
}

} // namespace cobble::detail
