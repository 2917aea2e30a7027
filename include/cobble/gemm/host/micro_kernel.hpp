#pragma once

// The innermost step of Goto's product: a few rows of A times a strip of B, with the sums in vector registers.

#include <cobble/team/host_multiply.hpp>
#include <cobble/view/strided.hpp>

#include <algorithm>
#include <limits>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

template <class T> struct PartOf {
  using type = T;
};
template <class T> struct PartOf<Kokkos::complex<T>> : PartOf<T> {};

/// Rows of A, packed or in place. The strip from row `top` on starts at `first + top * step`.
template <class T> struct StripsOfA {
  [[nodiscard]] Matrix<const T> strip(Index top, Index rows) const {
    return {first + top * step, {rows, depth}, {stride[0], stride[1]}};
  }

  const T* first;
  Index step;
  Index stride[2];
  Index depth;
};

/// A complex row of A is multiplied as two real ones, by a strip whose parts are its columns. Bytes are multiplied as
/// floats, which hold their sums of up to `most_depth` terms exactly.
template <class Factor, class Total, class Ring> struct MicroKernel {
  static constexpr bool in_floats = Ordinary<Ring> && Integer<Factor> && sizeof(Factor) == 1;
  using Packed = std::conditional_t<in_floats, float, Total>;
  using Part = std::conditional_t<Ordinary<Ring>, typename PartOf<Packed>::type, Packed>;
  static constexpr bool by_vectors = WorksOnVectors<Ring, Part>;
  static constexpr int parts = std::same_as<Part, Packed> ? 1 : 2;

  static constexpr int vectors = simd_registers / 8;
  static constexpr int rows = by_vectors ? vector_block_rows<Ring> / parts : 4;
  /// The columns come in steps of `width`.
  static constexpr int width = by_vectors ? Simd<Part>::width / parts : sizeof(Total) > 8 ? 1 : 8;
  static constexpr int cols = vectors * width;
  static constexpr int most_depth = in_floats ? 256 : std::numeric_limits<int>::max();

  /// Adds the product of `height` rows of A from `top` on and `length` columns of B to `sums`, or overwrites them. It
  /// writes whole blocks, beyond those rows and columns.
  COBBLE_HOST_HOT_LOOP static void multiply(const Ring& ring, const StripsOfA<Packed> a, Index top, Index height,
                                            const Packed* b, Index length, PitchedRows<Total> sums, bool overwrites) {
    for (Index row = 0; row < height; row += rows) {
      const Matrix<const Packed> strip = a.strip(top + row, std::min<Index>(rows, height - row));
      for (Index col = 0; col < length; col += cols)
        add<vectors>(ring, strip, b + col * a.depth, length - col, {sums.first + row * sums.pitch + col, sums.pitch},
                     overwrites);
    }
  }

private:
  /// The last block of a row takes the least power of two of vectors that covers the `wanted` columns.
  template <int Vectors>
  static void add(const Ring& ring, const Matrix<const Packed>& a, const Packed* strip, Index wanted,
                  PitchedRows<Total> block, bool overwrites) {
    if constexpr (Vectors > 1) {
      if (wanted <= Vectors / 2 * width) return add<Vectors / 2>(ring, a, strip, wanted, block, overwrites);
    }
    if constexpr (by_vectors) {
      add_vectors<Vectors>(ring, a, strip, block, overwrites);
    } else {
      add_rows<Vectors * width>(ring, a, strip, block, overwrites);
    }
  }

  template <int Vectors>
  static void add_vectors(const Ring& ring, const Matrix<const Packed>& a, const Packed* strip,
                          PitchedRows<Total> block, bool overwrites) {
    const Part* row[rows];
    for (int i = 0; i < rows; ++i) row[i] = reinterpret_cast<const Part*>(&a(std::min<Index>(i, a.extent[0] - 1), 0));
    const auto factor = [&row, step = parts * a.stride[1]](int i, Index k) {
      return row[i / parts][k * step + i % parts];
    };
    const PitchedRows<const Part> of_b{reinterpret_cast<const Part*>(strip), parts * cols};
    if constexpr (std::same_as<Part, Total>) {
      add_vector_block<rows, Vectors, Part>(ring, factor, of_b, a.extent[1], block, overwrites);
    } else {
      constexpr int length = parts * Vectors * width;
      Part sums[parts * rows * length];
      add_vector_block<parts * rows, Vectors, Part>(ring, factor, of_b, a.extent[1], {sums, length}, true);
      for (int i = 0; i < rows; ++i)
        put_parts<length>(sums + i * parts * length, block.first + i * block.pitch, overwrites);
    }
  }

  /// Puts a row of sums of floats, or the two rows of a complex one, in a row of the block.
  template <int Length> static void put_parts(const Part* sums, Total* row, bool overwrites) {
    using Sum = std::conditional_t<in_floats, Total, Part>;
    Sum joined[Length];
    for (int j = 0; j < Length; ++j) {
      if constexpr (in_floats) {
        joined[j] = static_cast<Total>(static_cast<int>(sums[j]));
      } else {
        joined[j] = j % 2 == 0 ? sums[j] - sums[Length + j + 1] : sums[j] + sums[Length + j - 1];
      }
    }
    put(PlusTimes{}, joined, reinterpret_cast<Sum*>(row), overwrites);
  }

  /// The innermost loop has a constant length, for the compiler to vectorise where the semiring allows.
  template <int Cols>
  static void add_rows(const Ring& ring, const Matrix<const Packed>& a, const Packed* strip, PitchedRows<Total> block,
                       bool overwrites) {
    for (Index i = 0; i < a.extent[0]; ++i) {
      Total sums[Cols];
      std::fill_n(sums, Cols, identity_of<Total>(ring.add));
      for (Index k = 0; k < a.extent[1]; ++k)
        for (int j = 0; j < Cols; ++j) sums[j] = multiply_add(ring, a(i, k), strip[k * cols + j], sums[j]);
      put(ring, sums, block.first + i * block.pitch, overwrites);
    }
  }

  template <class AnyRing, class T, int Cols>
  static void put(const AnyRing& ring, const T (&sums)[Cols], T* row, bool overwrites) {
    if (overwrites) return void(std::copy_n(sums, Cols, row));
    for (int j = 0; j < Cols; ++j) row[j] = static_cast<T>(ring.add(row[j], sums[j]));
  }
};

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
