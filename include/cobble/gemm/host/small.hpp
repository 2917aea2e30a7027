#pragma once

// The host's kernel for a small B. Vectors are read where B lies, and mostly go from their registers straight to C,
// so that each product of a batch costs little but its arithmetic.

#include <cobble/gemm/host/pack.hpp>
#include <cobble/gemm/host/write.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

template <class Params>
concept HasSmallHostKernel = WorksOnVectors<decltype(Params::ring), typename Params::Total> &&
                             std::same_as<typename Params::Factor, typename Params::Total>;

/// Sets `c` to `a b`. The rows of `b` must be dense, and at least a narrow vector long.
template <class Ring, class T> struct SmallProduct {
  static constexpr int rows = vector_block_rows<Ring>;

  COBBLE_HOST_HOT_LOOP static void multiply(const Ring& ring, const Matrix<const T>& a, const Matrix<const T>& b,
                                            PitchedRows<T> c) {
    if (b.extent[1] >= Simd<T>::width) return by_vectors<typename Simd<T>::Register>(ring, a, b, c);
    by_vectors<typename Simd<T>::Narrow>(ring, a, b, c);
  }

private:
  template <class V>
  static void by_vectors(const Ring& ring, const Matrix<const T> a, const Matrix<const T> b, PitchedRows<T> c) {
    constexpr int vectors = simd_registers / 8;
    Index top = 0;
    for (; top + rows <= a.extent[0]; top += rows) put_rows<rows, vectors, V>(ring, a, b, c, top, 0);
    for (; top + 2 <= a.extent[0]; top += 2) put_rows<2, 4, V>(ring, a, b, c, top, 0);
    if (top < a.extent[0]) put_rows<1, 4, V>(ring, a, b, c, top, 0);
  }

  /// A row's last vector reaches back over columns that the one before it has too.
  template <int Rows, int Vectors, class V>
  static void put_rows(const Ring& ring, const Matrix<const T>& a, const Matrix<const T>& b, PitchedRows<T> c,
                       Index top, Index left) {
    constexpr Index width = sizeof(V) / sizeof(T);
    for (; left + (Vectors - 1) * width < b.extent[1]; left += Vectors * width)
      add_vector_block<Rows, Vectors, T, V>(
          ring, [&](int i, Index k) { return a(top + i, k); }, {b.data + left, b.stride[0]}, b.extent[0],
          {c.first + top * c.pitch + left, c.pitch}, true, std::min((Vectors - 1) * width, b.extent[1] - left - width));
    if constexpr (Vectors > 1) put_rows<Rows, Vectors / 2, V>(ring, a, b, c, top, left);
  }
};

/// A team takes a run of rows, which are numbered through the batch.
template <class Exec, class Params> struct HostSmallGemm {
  using T = typename Params::Total;
  using Product = SmallProduct<decltype(Params::ring), T>;
  static constexpr bool runs_on_caller = Params::has_no_users_data;
  static constexpr bool c_holds_sums = std::same_as<typename decltype(Params::out)::Element, T>;

  [[nodiscard]] Index packed_size() const { return params.b.first.stride[1] == 1 ? 0 : params.b.first.size(); }
  [[nodiscard]] Index band_size() const { return writes_vectors ? 0 : band * params.n(); }

  [[nodiscard]] Launch shape() const {
    return {.teams = ceil_div(params.batches * params.m(), rows),
            .scratch = scratch_bytes<T>(packed_size()) + scratch_bytes<T>(band_size())};
  }

  void operator()(const Team<Exec>& team) const {
    T* const packed = team.template scratch<T>(packed_size());
    T* const sums = team.template scratch<T>(band_size());
    const Index first = team.index() * rows;
    const Index count = std::min(rows, params.batches * params.m() - first);
    for_each_part_of_rows(params.m(), first, count, [&](Index batch, Index top, Index end) {
      multiply(batch, top, end, packed_size() > 0 ? pack_rows(params.b[batch], packed) : params.b[batch], sums);
    });
  }

  void multiply(Index batch, Index top, Index end, const Matrix<const T>& b, T* sums) const {
    const auto rows_of_a = [&](Index count) { return submatrix(params.a[batch], top, 0, count, params.k()); };
    if constexpr (c_holds_sums) {
      if (const auto c = params.out.c[batch]; writes_vectors)
        return Product::multiply(params.ring, rows_of_a(end - top), b, {&c(top, 0), c.stride[0]});
    }
    for (; top < end; top += band) {
      const Region region{top, 0, std::min(band, end - top), params.n()};
      Product::multiply(params.ring, rows_of_a(region.rows), b, {sums, region.cols});
      write_region(params.out, {.batch = batch}, region, {sums, region.cols});
    }
  }

  Params params;
  bool writes_vectors = c_holds_sums && params.out.c.first.stride[1] == 1 && changes_nothing(params.out.finish);
  Index rows = round_up(ceil_div(Index{1} << 20, params.b.first.size() + 64), Product::rows);
  /// The rows whose sums are made and then finished, while they are in the first cache.
  Index band = round_up(ceil_div(4096 / bytes_of<T>, params.n()), Product::rows);
};

/// k must not be 0, and a row of B must fill a narrow vector.
template <CpuSpace Exec, HasSmallHostKernel Params>
void small_gemm_on_host(const Call& call, const Exec& exec, const Params& params, const char* remark) {
  const HostSmallGemm<Exec, Params> kernel{params};
  run_gemm(
      call, exec, {"cobble::gemm::host", "host space, and B is small", remark},
      {static_cast<int>(std::min(kernel.rows, params.m())), static_cast<int>(params.n()), static_cast<int>(params.k())},
      kernel.shape(), kernel);
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
