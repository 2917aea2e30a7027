#pragma once

// A row of the benchmark is one piece of work, done by Cobble and by its peers on the same data.

#include <cobble/backend.hpp>

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

/// A peer throws it for work that it cannot do, and then has no figure in that row.
struct Unsupported : std::runtime_error {
  Unsupported() : runtime_error("unsupported") {}
};

using cobble::Index;
using cobble::Path;
using Exec = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;

inline constexpr bool on_gpu = cobble::GpuSpace<Exec>;

/// Ways to do the same work.
using Variants = std::vector<std::function<void()>>;

/// The position of the quickest, by a short trial of each.
std::size_t fastest_of(const Variants& variants);

struct Contender {
  std::string name;
  std::function<void()> run;
  std::function<bool()> is_right;          ///< Asked once, after `poison` and one run.
  double amount = 0;                       ///< In place of the row's, if not 0.
  std::function<double()> own_figure = {}; ///< Its own seconds, or its error. It is then run only once.
  std::function<void()> tune = {};         ///< Called first.
};

struct Work {
  double amount = 0; ///< Bytes or operations in one run.
  std::function<void()> poison;
  std::vector<Contender> contenders;

  /// Adds "cobble" and, on a GPU, "portable".
  void add_cobble(const std::function<void(Path)>& run, const std::function<bool()>& is_right);

  /// Adds a peer that runs the fastest of its variants. They are made and tried only if the row shows that peer.
  void add_fastest(const std::string& name, const std::function<Variants()>& make,
                   const std::function<bool()>& is_right);

  /// Adds "copy": the ceiling, a device-to-device copy that reads and writes `amount` bytes in all.
  void add_copy_ceiling();
};

/// Whether, on a GPU, a row has "portable" beside "cobble".
enum class Portable { no, yes };

/// Registers a row. `unit` is "GB/s", "GFLOP/s", "TFLOP/s", "Gcell/s", "us" or "ms" to show the time itself, or "ppm"
/// for errors. `contenders` names those that `make` may give beyond Cobble's own. Only one row's data exists at a time.
void add_row(const std::string& family, const std::string& label, const std::string& unit,
             std::vector<std::string> contenders, const std::function<Work()>& make, Portable portable = Portable::yes);

/// `names` in a CUDA build, after `always`.
std::vector<std::string> with_cuda_peers(std::vector<std::string> always, const std::vector<std::string>& names);

#ifdef KOKKOS_ENABLE_HIP
inline constexpr const char* cub_name = "hipCUB";
inline constexpr const char* blas_name = "rocBLAS";
#else
inline constexpr const char* cub_name = "CUB";
inline constexpr const char* blas_name = "cuBLAS";
#endif

/// `always`, and then that library of the GPU's vendor if the build has it.
std::vector<std::string> with_cub(std::vector<std::string> always);
std::vector<std::string> with_gpu_blas(std::vector<std::string> always);

/// As `with_cub`, or with the standard library in a host build.
std::vector<std::string> with_library_peer(std::vector<std::string> always);

std::string power_of_two(int exponent);

void add_reduce_rows();
void add_axis_rows();
void add_segment_rows();
void add_scan_rows();
void add_sort_rows();
void add_layout_rows();
void add_layout_sweep_rows();
void add_gemm_rows();
void add_kernel_rows();
void add_filter_rows();
void add_filter_sweep_rows();
void add_stencil_rows();
void add_time_step_rows();
void add_stencil_sweep_rows();
void add_sample_rows();
void add_graph_count_rows();
void add_graph_question_rows();
void add_graphset_rows();
void add_matching_rows();
void add_other_graph_rows();
void add_multigraph_rows();

} // namespace bench
