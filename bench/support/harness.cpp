#include "support/data.hpp"
#include "support/stopwatch.hpp"

#include "commit.hpp"

#include <benchmark/benchmark.h>
#include <cobble/backend/host/simd.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <memory>
#include <thread>

namespace bench {
namespace {

constexpr int repetitions = 11;
constexpr double seconds_in_repetition = 2e-3;

/// The row and contender that ran last.
struct Current {
  std::string row;
  Work work;
  std::string contender;
  bool right = false;
  double seconds = 0; ///< Of one call.
};

Current current;
bool any_wrong = false;

double seconds_per_call(const Contender& contender) {
  const int calls = static_cast<int>(std::clamp(seconds_in_repetition / current.seconds, 1.0, 200.0));
  // With a short call already under way, the device does not wait for the host when the clock starts.
  if (current.seconds < 10 * seconds_in_repetition) contender.run();
  return seconds_of([&] {
           for (int i = 0; i < calls; ++i) contender.run();
         }) /
         calls;
}

void measure(benchmark::State& state, const std::string& row, const std::string& name,
             const std::function<Work()>& make) {
  if (current.row != row) {
    current = {};
    current.work = make();
    current.row = row;
    // The driver clears the last row's memory in the background, and OpenBLAS's threads spin for a while. Either
    // would slow the first contender alone.
    Kokkos::fence();
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
  }
  const auto& all = current.work.contenders;
  const Contender& contender =
      *std::find_if(all.begin(), all.end(), [&](const Contender& c) { return c.name == name; });
  if (current.contender != name) {
    if (contender.tune) contender.tune();
    current.work.poison();
    try {
      contender.run();
    } catch (const Unsupported& refusal) {
      return state.SkipWithError(refusal.what());
    }
    current.contender = name;
    current.right = contender.is_right();
    for (const Kokkos::Timer warming; !contender.own_figure && warming.seconds() < 0.02;) seconds_of(contender.run);
    current.seconds = contender.own_figure ? contender.own_figure() : seconds_of(contender.run);
  }
  if (!current.right) {
    any_wrong = true;
    return state.SkipWithError("the result is wrong");
  }
  for ([[maybe_unused]] const auto iteration : state)
    state.SetIterationTime(contender.own_figure ? current.seconds : seconds_per_call(contender));
  state.counters["rate"] =
      benchmark::Counter(contender.amount > 0 ? contender.amount : current.work.amount, benchmark::Counter::kIsRate);
}

std::string hardware() {
  std::string name = cobble::Traits<Exec>::device(Exec()).name;
  if (on_gpu) return name;
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);)
    if (line.starts_with("model name")) name = line.substr(line.find(':') + 2);
  const int threads = cobble::Traits<Exec>::device(Exec()).units;
  return cobble::detail::join(name, ", ", threads, threads == 1 ? " thread, " : " threads, ",
                              8 * cobble::detail::simd_bytes, "-bit vectors");
}

} // namespace

void Work::add_cobble(const std::function<void(Path)>& run, const std::function<bool()>& is_right) {
  contenders.push_back({"cobble", [run] { run(Path::automatic); }, is_right});
  contenders.push_back({"portable", [run] { run(Path::portable); }, is_right});
}

std::size_t fastest_of(const Variants& variants) {
  std::vector<double> seconds;
  for (const auto& variant : variants) {
    double least = seconds_of(variant);
    if (was_launch_refused()) least = std::numeric_limits<double>::infinity();
    const Kokkos::Timer trying;
    for (int trial = 0; trial < 5 && trying.seconds() + least < 0.2; ++trial)
      least = std::min(least, seconds_of(variant));
    seconds.push_back(least);
  }
  return static_cast<std::size_t>(std::min_element(seconds.begin(), seconds.end()) - seconds.begin());
}

void Work::add_fastest(const std::string& name, const std::function<Variants()>& make,
                       const std::function<bool()>& is_right) {
  const auto best = std::make_shared<std::function<void()>>();
  contenders.push_back({.name = name,
                        .run = [=] { (*best)(); },
                        .is_right = is_right,
                        .tune =
                            [=] {
                              const Variants variants = make();
                              *best = variants.at(fastest_of(variants));
                            }});
}

void Work::add_copy_ceiling() {
  // Kokkos makes one cudaMemcpyAsync of this, or a memcpy on each thread.
  const auto size = static_cast<Index>(amount / 8);
  const auto from = random_buffer<float>(size);
  const Buffer<float> to("copy", from.size());
  contenders.push_back({"copy", [=] { Kokkos::deep_copy(Exec(), to, from); },
                        [=] {
                          return value_of<float>(Kokkos::subview(to, size - 1)) ==
                                 value_of<float>(Kokkos::subview(from, size - 1));
                        }});
}

void add_row(const std::string& family, const std::string& label, const std::string& unit,
             std::vector<std::string> contenders, const std::function<Work()>& make, Portable portable) {
  if (on_gpu && portable == Portable::yes) contenders.insert(contenders.begin(), "portable");
  contenders.insert(contenders.begin(), "cobble");
  const std::string row = family + "|" + label + "|" + unit;
  for (const std::string& name : contenders)
    benchmark::RegisterBenchmark(cobble::detail::join(row, '|', name, '|').c_str(), measure, row, name, make)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(repetitions)
        ->ReportAggregatesOnly()
        ->Unit(unit == "ms" ? benchmark::kMillisecond : benchmark::kMicrosecond);
}

std::vector<std::string> with_cuda_peers(std::vector<std::string> always, const std::vector<std::string>& names) {
  if (std::string(Exec::name()) == "Cuda") always.insert(always.end(), names.begin(), names.end());
  return always;
}

std::vector<std::string> with_cub(std::vector<std::string> always) {
#ifdef COBBLE_BENCH_WITH_CUB
  always.emplace_back(cub_name);
#endif
  return always;
}

std::vector<std::string> with_gpu_blas(std::vector<std::string> always) {
#ifdef COBBLE_BENCH_WITH_GPU_BLAS
  always.emplace_back(blas_name);
#endif
  return always;
}

std::vector<std::string> with_library_peer(std::vector<std::string> always) {
  if (!on_gpu) always.emplace_back("std");
  return with_cub(std::move(always));
}

std::string power_of_two(int exponent) { return "2^" + std::to_string(exponent); }

} // namespace bench

int main(int argc, char** argv) {
  std::string command = "cobble-bench";
  for (int i = 1; i < argc; ++i)
    if (!std::string_view(argv[i]).starts_with("--benchmark_out")) (command += ' ') += argv[i];
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

  const Kokkos::ScopeGuard kokkos;
  benchmark::AddCustomContext("command", command);
  benchmark::AddCustomContext("commit", COBBLE_COMMIT);
  benchmark::AddCustomContext("hardware", bench::hardware());
  benchmark::AddCustomContext("back_end", bench::Exec::name());
#ifdef COBBLE_ENABLE_HOPPER
  benchmark::AddCustomContext("target", "sm_90a");
#endif
  benchmark::AddCustomContext("kokkos", cobble::detail::join(KOKKOS_VERSION / 10000, '.', KOKKOS_VERSION / 100 % 100));
  bench::add_reduce_rows();
  bench::add_axis_rows();
  bench::add_segment_rows();
  bench::add_scan_rows();
  bench::add_sort_rows();
  bench::add_layout_rows();
  bench::add_layout_sweep_rows();
  bench::add_gemm_rows();
  bench::add_kernel_rows();
  bench::add_filter_rows();
  bench::add_filter_sweep_rows();
  bench::add_stencil_rows();
  bench::add_time_step_rows();
  bench::add_stencil_sweep_rows();
  bench::add_sample_rows();
  bench::add_graph_count_rows();
  bench::add_graph_question_rows();
  bench::add_graphset_rows();
  bench::add_matching_rows();
  bench::add_other_graph_rows();
  bench::add_multigraph_rows();
  benchmark::RunSpecifiedBenchmarks();
  bench::current = {};
  benchmark::Shutdown();
  return bench::any_wrong ? 1 : 0;
}
