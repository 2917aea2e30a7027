#include "support/catch.hpp"

#include <cobble/model.hpp>
#include <cobble/model/tuning/streaming.hpp>

#include <random>

namespace model = cobble::model;
using cobble::Index;

TEST_CASE("no tiling moves less than the matmul bound", "[model]") {
  std::mt19937 random(1);
  const auto upto = [&](unsigned most) { return static_cast<Index>(random() % most) + 1; };
  for (int trial = 0; trial < 2000; ++trial) {
    const model::GemmProblem problem{upto(3000), upto(3000), upto(3000)};
    const Index rows = upto(200);
    const Index cols = upto(200);
    // The block of C, a row of B's strip and one element of A's.
    REQUIRE(model::gemm_traffic(problem, rows, cols) >=
            model::matmul_bound(problem.m, problem.n, problem.k, rows * cols + cols + 1));
  }
  CHECK(model::gemm_traffic({100, 60, 7}, 50, 20) == 6 * (50 + 20) * 7 + 100 * 60);
}

TEST_CASE("the GEMM tile suits the problem and fits the device", "[model]") {
  const model::GemmTile tiles[] = {{128, 256, 16, 8, 16, 3}, {128, 128, 16, 8, 8, 3}, {64, 64, 16, 8, 4, 3}};
  CHECK(model::choose_gemm_tile(model::preset("a100"), {13824, 13824, 4096}, tiles) == 0);
  CHECK(model::choose_gemm_tile(model::preset("a100"), {500, 500, 4096}, tiles) == 2);
  model::Device small = model::preset("a100");
  small.scratch_per_team = 64 << 10;
  CHECK(model::choose_gemm_tile(small, {13824, 13824, 4096}, tiles) == 1);
  small.scratch_per_team = 1024;
  CHECK_ERROR("none of the 3 tiles fits", model::choose_gemm_tile(small, {8, 8, 8}, tiles));
}

TEST_CASE("the host's GEMM blocks fit its caches and occupy its threads", "[model]") {
  const model::Device cpu{.name = "CPU", .units = 16, .scratch_per_unit = 1 << 20, .first_cache = 32 << 10};
  const model::GemmTile blocks = model::choose_gemm_blocks(cpu, {2000, 2000, 2000}, 6, 16);
  CHECK(blocks.depth * 6 * 4 <= 8 << 10);
  CHECK(blocks.depth * blocks.cols * 4 <= 512 << 10);
  CHECK(blocks.rows % 6 + blocks.cols % 16 == 0);
  CHECK((1999 / blocks.rows + 1) * (1999 / blocks.cols + 1) >= 16);
}

TEST_CASE("k is cut only where the output leaves units idle", "[model]") {
  const model::GemmTile tiles[] = {{128, 128, 16, 8, 8, 3}, {32, 32, 16, 4, 4, 3}};
  CHECK(model::plan_gemm(model::preset("a100"), {13824, 13824, 4096}, tiles).parts == 1);
  CHECK(model::plan_gemm(model::preset("a100"), {16, 16, 1 << 22, 4, 100000}, tiles).parts == 1);
  CHECK(model::plan_gemm(model::preset("a100"), {16, 16, 16}, tiles).parts == 1);
  const model::GemmPlan gram = model::plan_gemm(model::preset("a100"), {16, 16, 1 << 22}, tiles);
  CHECK(gram.tile == 1);
  CHECK(gram.parts >= model::preset("a100").units);

  const model::Device cpu{.name = "CPU", .units = 2, .scratch_per_unit = 1 << 20, .first_cache = 32 << 10};
  CHECK(model::plan_host_gemm(cpu, {16, 16, 1 << 22}, 6, 16).parts == 2);
  const model::HostGemmPlan square = model::plan_host_gemm(cpu, {8000, 8000, 8000}, 6, 16);
  CHECK(model::plan_host_gemm(cpu, {32768, 32768, 4}, 6, 16).tile.cols <= 1032);
  CHECK(square.parts == 1);
  CHECK(square.tile.cols % square.block_cols == 0);
  CHECK(square.tile.cols > square.block_cols);
}

TEST_CASE("a wave of tiles shares its strips in the last cache", "[model]") {
  const model::GemmProblem problem{1600, 3200, 1000};
  const double once = 1600 * 1000 + 1000 * 3200 + 1600 * 3200;
  // Waves are 8 x 4 tiles, whose strips take 1,200,000 words; a band has 8 waves, and there are 2 bands.
  CHECK(model::gemm_memory_traffic(problem, 100, 100, 32, 0) == model::gemm_traffic(problem, 800, 400));
  CHECK(model::gemm_memory_traffic(problem, 100, 100, 32, 1500000) == once + 1000 * 3200);
  CHECK(model::gemm_memory_traffic(problem, 100, 100, 32, 5000000) == once);
  CHECK(model::gemm_memory_traffic(problem, 100, 100, 512, 0) == once);
  CHECK(model::gemm_memory_traffic(problem, 100, 100, 1, 0) == model::gemm_traffic(problem, 100, 100));
}

TEST_CASE("a tile's aligned speed counts only for an aligned problem", "[model]") {
  const model::GemmTile tiles[] = {{128, 128, 16, 8, 8, 3, 1, 100}, {128, 128, 16, 8, 8, 3, 1, 90, 1, 110}};
  CHECK(model::choose_gemm_tile(model::preset("h200"), {4096, 4096, 4096}, tiles) == 0);
  CHECK(model::choose_gemm_tile(model::preset("h200"), {4096, 4096, 4096, 4, 1, true}, tiles) == 1);
}

TEST_CASE("streaming tiles fill their budgets", "[model]") {
  CHECK(cobble::detail::loads_in_flight(16, 4, 64, 32) == 4);
  CHECK(cobble::detail::loads_in_flight(16, 16, 64, 32) == 2);
  CHECK(cobble::detail::loads_in_flight(100, 1, 64, 32) == 1);
  CHECK(cobble::detail::transpose_tile_side(1, 16 << 10, 64) == 64);
  CHECK(cobble::detail::transpose_tile_side(8, 16 << 10, 64) == 32);
  CHECK(cobble::detail::filter_tile_span(32, 5, 16) == 36);
  CHECK(cobble::detail::filter_tile_span(32, 17, 16) == 47 + 32);
}
