#pragma once

// The host's GEMM, after Goto: both operands are packed into strips that a vector micro-kernel reads in order.

#include <cobble/backend/host/simd.hpp>
#include <cobble/gemm/job.hpp>

#include <algorithm>

namespace cobble::detail {

template <class Exec, class T> struct HostGemm {
  using Register = typename Simd<T>::Register;
  static constexpr int width = Simd<T>::width;
  /// The sums take three quarters of the vector registers.
  static constexpr int strip_rows = width > 1 ? 6 : 4;
  static constexpr int strip_vectors = width > 1 ? simd_registers / 8 : 2;
  static constexpr int strip_cols = strip_vectors * width;

  [[nodiscard]] Index scratch() const {
    return scratch_bytes<T>(Index{blocks.depth} * blocks.cols) + scratch_bytes<T>(Index{blocks.depth} * strip_rows);
  }

  void operator()(const Team<Exec>& team) const {
    const Index across = ceil_div(job.n(), blocks.cols);
    const Index top = team.index() / across * blocks.rows;
    const Index left = team.index() % across * blocks.cols;
    const Index bottom = std::min(top + blocks.rows, job.m());
    const Index right = std::min(left + blocks.cols, job.n());
    T* const b_strips = team.template scratch<T>(Index{blocks.depth} * blocks.cols);
    T* const a_strip = team.template scratch<T>(Index{blocks.depth} * strip_rows);

    // At least once, so that k == 0 writes zeros.
    for (Index k = 0; k == 0 || k < job.k(); k += blocks.depth) {
      const Index depth = std::min<Index>(blocks.depth, job.k() - k);
      for (Index col = left; col < right; col += strip_cols)
        pack<strip_cols>(job.b, k, depth, col, b_strips + (col - left) * depth);
      for (Index row = top; row < bottom; row += strip_rows) {
        pack<strip_rows>(flipped(job.a), k, depth, row, a_strip);
        for (Index col = left; col < right; col += strip_cols)
          multiply(a_strip, b_strips + (col - left) * depth, depth, row, col, k > 0);
      }
    }
  }

  /// Copies `depth` rows of Cols columns, with zeros past the matrix's last.
  template <int Cols> static void pack(const Matrix<const T>& matrix, Index top, Index depth, Index left, T* strip) {
    const Index present = matrix.extent[1] - left;
    for (Index k = 0; k < depth; ++k, strip += Cols) {
      const T* const row = &matrix(top + k, left);
      if (present >= Cols && matrix.stride[1] == 1) {
        std::copy_n(row, Cols, strip);
      } else {
        COBBLE_HOST_UNROLL
        for (int j = 0; j < Cols; ++j) strip[j] = j < present ? row[j * matrix.stride[1]] : T{};
      }
    }
  }

  void multiply(const T* a, const T* b, Index depth, Index top, Index left, bool add_to_c) const {
    Register sums[strip_rows][strip_vectors] = {};
    for (Index k = 0; k < depth; ++k, a += strip_rows, b += strip_cols) {
      COBBLE_HOST_UNROLL
      for (int i = 0; i < strip_rows; ++i) {
        COBBLE_HOST_UNROLL
        for (int v = 0; v < strip_vectors; ++v) {
          if constexpr (width > 1) {
            sums[i][v] += a[i] * load_simd(b + v * width);
          } else {
            sums[i][v] = multiply_add(a[i], b[v], sums[i][v]);
          }
        }
      }
    }
    T block[strip_rows][strip_cols];
    COBBLE_HOST_UNROLL
    for (int i = 0; i < strip_rows; ++i) {
      COBBLE_HOST_UNROLL
      for (int v = 0; v < strip_vectors; ++v) store_simd<T>(sums[i][v], &block[i][v * width]);
    }
    const Index cols = std::min<Index>(strip_cols, job.n() - left);
    for (Index i = 0; i < std::min<Index>(strip_rows, job.m() - top); ++i)
      write_row(block[i], &job.c(top + i, left), cols, add_to_c);
  }

  void write_row(const T* sums, T* row, Index cols, bool add_to_c) const {
    if constexpr (width > 1) {
      if (cols == strip_cols && job.c.stride[1] == 1) {
        COBBLE_HOST_UNROLL
        for (int j = 0; j < strip_cols; j += width)
          store_simd<T>(add_to_c ? load_simd(sums + j) + load_simd(row + j) : load_simd(sums + j), row + j);
        return;
      }
    }
    for (Index j = 0; j < cols; ++j, row += job.c.stride[1]) *row = add_to_c ? Sum{}(*row, sums[j]) : sums[j];
  }

  GemmJob<T> job;
  model::GemmTile blocks;
};

template <CpuSpace Exec, class T> void gemm_tuned(const Call& call, const Exec& exec, const GemmJob<T>& job) {
  using Kernel = HostGemm<Exec, T>;
  const Kernel kernel{job, model::choose_gemm_blocks(Traits<Exec>::device(exec), job.problem(), Kernel::strip_rows,
                                                     Kernel::strip_cols)};
  run(call, exec, job.choice("cobble::gemm::host", "host space", kernel.blocks),
      {.teams = job.tiles(kernel.blocks), .scratch = kernel.scratch()}, kernel);
}

} // namespace cobble::detail
