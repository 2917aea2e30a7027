#include "cuda/model/check.hpp"
#include "support/data.hpp"
#include "support/stopwatch.hpp"

#include <cobble/gemm.hpp>

#include <algorithm>
#include <array>

namespace bench {
namespace {

using namespace cobble::detail;
using cobble::model::GemmTile;
using Kokkos::Experimental::bhalf_t;

template <class T> using RowMajor = Kokkos::View<T**, Kokkos::LayoutRight>;

/// The tiles that the library has, and others that it was not compiled with. All matrices are row-major.
template <class T> struct Sweep;

template <> struct Sweep<float> {
  using Compiled = CudaFloatTiles<true>;
  static constexpr GemmTile tiles[] = {{256, 128, 16, 16, 8, 3, 1},
                                       {128, 128, 8, 8, 8, 4, 2},
                                       {128, 64, 16, 8, 8, 3, 3},
                                       {128, 128, 16, 8, 8, 3, 2},
                                       {32, 64, 16, 4, 4, 3, 6}};

  template <class Table, class Params> static void run(const Call& call, const Params& params) {
    run_multistage_tiles<Table, false, true>(call, Exec(), params, "", "");
  }
};

template <> struct Sweep<double> {
  using Compiled = MmaTiles<PlainFormat<double>>;
  static constexpr GemmTile tiles[] = {{128, 64, 16, 8, 8, 4, 2}, {64, 128, 16, 8, 8, 4, 2}, {64, 32, 16, 4, 8, 4, 4}};

  template <class Table, class Params> static void run(const Call& call, const Params& params) {
    run_mma_tiles<PlainFormat<double>, Table, false, true>(call, Exec(), params, "", "");
  }
};

template <> struct Sweep<bhalf_t> {
  using Compiled = WgmmaTiles<PlainFormat<bhalf_t>>;
  static constexpr GemmTile tiles[] = {{256, 128, 64, 2, 32, 6, 1, 0, 2},
                                       {128, 256, 64, 2, 64, 4, 1},
                                       {128, 192, 64, 2, 48, 4, 1},
                                       {64, 128, 64, 2, 32, 4, 2}};

  template <class Table, class Params> static void run(const Call& call, const Params& params) {
    run_wgmma_tiles<PlainFormat<bhalf_t>, Table, false, true>(call, Exec(), params, "");
  }
};

template <class Table, std::size_t Entry> struct OneTile {
  static constexpr GemmTile tiles[] = {Table::tiles[Entry]};
};

template <class T> struct AreClose {
  KOKKOS_FUNCTION bool operator()(Index i) const {
    return fabs(static_cast<double>(x(i)) - static_cast<double>(y(i))) < tolerance;
  }

  Buffer<T> x;
  Buffer<T> y;
  double tolerance;
};

constexpr std::size_t rounds = 9;

struct Timed {
  void time(std::size_t round) {
    run(nullptr); // So that the device does not wait for the host when the clock starts.
    seconds[round] = seconds_of([&] {
                       for (int i = 0; i < calls; ++i) run(nullptr);
                     }) /
                     calls;
  }

  std::string name;
  std::function<void(cobble::Report*)> run;
  int calls;
  std::array<double, rounds> seconds = {};
};

template <class T> class SweptProduct {
public:
  SweptProduct(const char* type, Index m, Index n, Index k)
      : work_(join(type, ", ", m, " x ", n, " x ", k)),
        memory_{random_buffer<T>(m * k, -1, 1), random_buffer<T>(k * n, -1, 2), random_buffer<T>(m * n),
                random_buffer<T>(m * n)},
        a_(as_matrix(memory_[0], m, k)), b_(as_matrix(memory_[1], k, n)), c_(as_matrix(memory_[2], m, n)),
        operations_(2 * real(m * n * k)), typical_(std::sqrt(real(k)) / 3) {
    cobble::matmul(Exec(), a_, b_, as_matrix(memory_[3], m, n), {.path = Path::portable});
  }

  void add_rows(std::vector<program::Record>& rows) {
    add([this](cobble::Report* report) { cobble::matmul(Exec(), a_, b_, c_, {.report = report}); });
    add_table<typename Sweep<T>::Compiled>();
    add_table<Sweep<T>>();
    // The tiles take turns, since the card's clock sinks and recovers with its power.
    for (std::size_t round = 0; round < rounds; ++round)
      for (std::size_t turn = 0; turn < tiles_.size(); ++turn) tiles_[(turn + round) % tiles_.size()].time(round);
    for (Timed& tile : tiles_) {
      std::sort(tile.seconds.begin(), tile.seconds.end());
      rows.push_back({{"work", work_},
                      {"tile", tile.name},
                      {"chosen", &tile == tiles_.data()},
                      {"TFLOP/s", 1e-12 * operations_ / tile.seconds[rounds / 2]}});
    }
  }

private:
  template <class Table, std::size_t Entry = 0> void add_table() {
    using Total = TotalOf<RowMajor<T>, RowMajor<T>>;
    add([params = checked_product<Exec, Total>("matmul", a_, b_, c_, cobble::PlusTimes{}, Scale<Total>{})](
            cobble::Report* report) {
      Sweep<T>::template run<OneTile<Table, Entry>>({"matmul", cobble::Options{.report = report}}, params);
    });
    if constexpr (Entry + 1 < std::size(Table::tiles)) add_table<Table, Entry + 1>();
  }

  void add(const std::function<void(cobble::Report*)>& run) {
    cobble::Report report;
    poisoner(memory_[2])();
    run(&report);
    const std::string name = join(report.tile[0], " x ", report.tile[1], " x ", report.tile[2]);
    if (!holds_for_all(static_cast<Index>(c_.size()),
                       AreClose<T>{memory_[2], memory_[3], typical_ / (sizeof(T) == 2 ? 16 : 4096)}))
      throw std::runtime_error(join(work_, " is wrong with tiles of ", name));
    tiles_.push_back({name, run, static_cast<int>(std::clamp(5e-4 / seconds_of([&] { run(nullptr); }), 1.0, 100.0))});
  }

  std::vector<Timed> tiles_; ///< The model's own choice, and then the sweep.
  std::string work_;
  Buffer<T> memory_[4]; ///< A, B, C, and C by the portable kernel.
  RowMajor<T> a_;
  RowMajor<T> b_;
  RowMajor<T> c_;
  double operations_;
  double typical_; ///< The size of an element of C.
};

} // namespace

std::vector<program::Record> tile_sweep() {
  constexpr Index shapes[][3] = {{4096, 4096, 4096}, {2048, 2048, 2048}, {1024, 1024, 1024}, {3000, 1000, 5000},
                                 {6000, 6000, 512},  {256, 8192, 4096},  {1536, 2560, 3072}, {768, 768, 8192},
                                 {5120, 1280, 2304}, {1400, 1800, 1200}, {4608, 384, 2560},  {2816, 3328, 896},
                                 {3584, 1792, 4480}, {640, 5376, 1920},  {2200, 2600, 1000}, {7168, 896, 1536},
                                 {1920, 4352, 2688}, {5000, 3000, 1504}, {1280, 1280, 5120}, {3328, 2304, 704}};
  std::vector<program::Record> rows;
  for (const auto& [m, n, k] : shapes) SweptProduct<float>("floats", m, n, k).add_rows(rows);
  for (const auto& [m, n, k] : shapes) SweptProduct<double>("doubles", m, n, k).add_rows(rows);
  for (const auto& [m, n, k] : shapes) SweptProduct<bhalf_t>("bf16", m, n, k).add_rows(rows);
  return rows;
}

} // namespace bench
