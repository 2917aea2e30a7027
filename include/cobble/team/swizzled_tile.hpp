#pragma once

// Tiles in the arrangement that matrix cores and asynchronous copies want.

#include <cobble/backend/async_copy.hpp>
#include <cobble/backend/host/simd.hpp>
#include <cobble/backend/pack.hpp>
#include <cobble/team/tile.hpp>

#include <numeric>

namespace cobble {

/// Kokkos::LayoutLeft, which keeps columns together, or one of the layouts that a tile takes to keep rows together.
template <class T>
concept TileLayout = std::same_as<T, Kokkos::LayoutLeft> || std::same_as<T, Kokkos::LayoutRight> ||
                     std::same_as<T, Kokkos::LayoutStride>;

namespace detail {

/// Where the elements of a row-major tile lie. Rows are cut into lines of up to 128 bytes, and like lines of all rows
/// form a block. Each line's packs of 16 bytes are permuted, so that the lanes which read a fragment along either
/// axis meet no bank conflicts.
template <int Size, int Rows, int Cols> struct Swizzle {
  static constexpr int line_bytes = std::gcd(Cols * Size, 128);
  static constexpr int line_cols = line_bytes / Size;
  static constexpr int block_bytes = Rows * line_bytes;
  static constexpr int bytes = Rows * Cols * Size;

  KOKKOS_FORCEINLINE_FUNCTION static constexpr unsigned permutation(unsigned row) {
    constexpr unsigned packs = line_bytes / 16;
    if (Size == 4) return row / 4 % packs;                          // A thread has runs of four rows.
    if (Size == 8) return ((row & 6) ^ (row & 1) << 2) * packs / 8; // It has runs of two along k.
    return row % 8 * packs / 8;                                     // The pattern of TMA and wgmma.
  }

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int offset(int row, int col) {
    const auto line = static_cast<unsigned>(row);
    const auto byte = static_cast<unsigned>(col * Size);
    return static_cast<int>(byte / line_bytes * block_bytes + line * line_bytes +
                            (byte % line_bytes ^ permutation(line) * 16));
  }

  /// The same for a sum in which no bit carries. A constant `step` then costs at most one instruction.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int offset(Place start, Place step) {
    const int moved = offset(step.row, step.col);
    return (offset(start.row, start.col) ^ moved % line_bytes) + moved / line_bytes * line_bytes;
  }
};

/// A host has no banks. One more cache line in a long row spreads a column over the cache's sets.
template <int Size, int Rows, int Cols> struct NoSwizzle {
  static constexpr int line_bytes = 0;
  static constexpr int pitch = Cols * Size + (Cols * Size % 256 == 0 ? static_cast<int>(cache_line_bytes) : 0);
  static constexpr int bytes = Rows * pitch;

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int offset(int row, int col) { return row * pitch + col * Size; }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int offset(Place start, Place step) {
    return offset(start.row + step.row, start.col + step.col);
  }
};

/// What filled a tile. A warpgroup sees bulk copies at once, but threads' writes only after a fence.
enum class Writer { threads, bulk_copy };

template <std::size_t Alignment> struct alignas(Alignment) AlignedBytes {};

} // namespace detail

/// A Rows x Cols matrix in the team's scratch, arranged for `multiply_add`. Give it the layout of the view that it is
/// loaded from. Copies share elements.
template <ExecutionSpace Exec, class T, int Rows, int Cols, TileLayout Layout = Kokkos::LayoutRight>
class SwizzledTile {
public:
  using value_type = T;             ///< That of an element.
  static constexpr int rows = Rows; ///< Its height.
  static constexpr int cols = Cols; ///< Its width.
  /// Whether a column's elements are the neighbours.
  static constexpr bool by_columns = std::same_as<Layout, Kokkos::LayoutLeft>;
  /// So many neighbours along the layout's axis are one aligned pack.
  static constexpr int width = 16 / sizeof(T);

  static_assert(Rows > 0 && Cols > 0, "cobble::SwizzledTile: the extents must be positive");
  static_assert(16 % sizeof(T) == 0, "cobble::SwizzledTile: an element must have 1, 2, 4, 8 or 16 bytes");
  static_assert((by_columns ? Rows : Cols) * sizeof(T) % 16 == 0,
                "cobble::SwizzledTile: a row, or for LayoutLeft a column, must be a multiple of 16 bytes");

  /// @private
  using Arrangement =
      std::conditional_t<GpuSpace<Exec>, detail::Swizzle<sizeof(T), by_columns ? Cols : Rows, by_columns ? Rows : Cols>,
                         detail::NoSwizzle<sizeof(T), by_columns ? Cols : Rows, by_columns ? Rows : Cols>>;
  /// The hardware takes its pattern from the address.
  static constexpr int alignment = detail::BulkCopy<Exec, T>::exists ? 1024 : 16;
  /// @private
  static constexpr int aligned_bytes = static_cast<int>(detail::round_up(Arrangement::bytes, alignment));
  /// The scratch that it takes.
  static constexpr Index bytes = scratch_bytes<detail::AlignedBytes<alignment>>(aligned_bytes / alignment);

  /// All threads construct the same tiles in the same order. It does not synchronise.
  template <AnyTeam Team>
  KOKKOS_FUNCTION explicit SwizzledTile(const Team& team)
      : data_(reinterpret_cast<std::byte*>(
            team.template scratch<detail::AlignedBytes<alignment>>(aligned_bytes / alignment))) {}

  /// A tile over `aligned_bytes` of scratch that start at a multiple of `alignment`.
  KOKKOS_FUNCTION explicit SwizzledTile(std::byte* memory, detail::Writer writer = detail::Writer::threads)
      : data_(memory), writer_(writer) {}

  /// An element.
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int row, int col) const {
    return *reinterpret_cast<T*>(data_ + (by_columns ? Arrangement::offset(col, row) : Arrangement::offset(row, col)));
  }

  /// @private The element at a sum of places that share no bit.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* at(detail::Place start, detail::Place step) const {
    return reinterpret_cast<T*>(data_ + (by_columns ? Arrangement::offset({start.col, start.row}, {step.col, step.row})
                                                    : Arrangement::offset(start, step)));
  }

  /// @private
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::byte* memory() const { return data_; }
  /// @private
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION detail::Writer writer() const { return writer_; }

private:
  std::byte* data_;
  detail::Writer writer_ = detail::Writer::threads;
};

/// The same elements with rows and columns exchanged. Nothing is moved.
template <class Exec, class T, int Rows, int Cols, class Layout>
KOKKOS_FORCEINLINE_FUNCTION auto transposed(const SwizzledTile<Exec, T, Rows, Cols, Layout>& tile) {
  using Other = std::conditional_t<std::same_as<Layout, Kokkos::LayoutLeft>, Kokkos::LayoutRight, Kokkos::LayoutLeft>;
  return SwizzledTile<Exec, T, Cols, Rows, Other>(tile.memory(), tile.writer());
}

namespace detail {
template <class T> inline constexpr bool is_swizzled = false;
template <class Exec, class T, int Rows, int Cols, class Layout>
inline constexpr bool is_swizzled<SwizzledTile<Exec, T, Rows, Cols, Layout>> = true;
} // namespace detail

} // namespace cobble
