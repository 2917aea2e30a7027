// The commands that take a device.

#include "io/problem.hpp"
#include "support/table.hpp"

#include <cobble/model/bounds/lower_bounds.hpp>
#include <cobble/model/device/access.hpp>
#include <cobble/model/device/presets.hpp>
#include <cobble/model/device/roofline.hpp>
#include <cobble/model/tuning/gemm_plan.hpp>

namespace io {
namespace {

void print(const Arguments& arguments, const program::Record& fields) {
  arguments.json ? program::print_json(fields) : program::print_fields(fields);
}

program::Record description(const model::Device& device) {
  const model::ThreadBudget budget = model::full_occupancy_budget(device);
  return {{"name", device.name},
          {"units", Index{device.units}},
          {"lanes", Index{device.lanes}},
          {"threads_per_unit", Index{device.threads_per_unit}},
          {"registers_per_unit", device.registers_per_unit},
          {"scratch_per_unit", device.scratch_per_unit},
          {"scratch_per_team", device.scratch_per_team},
          {"registers_at_full_occupancy", Index{budget.registers}},
          {"scratch_at_full_occupancy", budget.scratch},
          {"last_cache", device.last_cache},
          {"fast_bytes", device.fast_bytes()},
          {"GB/s", device.bandwidth / 1e9}};
}

void print_roofs(const Arguments& arguments, const model::Device& device) {
  std::vector<program::Record> rows;
  for (const model::Arithmetic kind : model::all_arithmetic)
    if (device.roofs[kind] > 0)
      rows.push_back({{"arithmetic", name_of(kind)},
                      {"TFLOP/s", device.roofs[kind] / 1e12},
                      {"ridge_FLOP/byte", model::roofline(device, kind, 1, 1).ridge}});
  program::print_rows(arguments.json, "roofs", rows);
}

/// On a GPU, those with from 16 to 128 sums a thread that fit it. On a CPU, its cache blocks.
std::vector<model::GemmTile> tiles_for(const model::Device& device, const model::GemmProblem& problem) {
  if (device.threads_per_team == 1) return {model::choose_gemm_blocks(device, problem, 6, 64 / problem.word_bytes)};
  std::vector<model::GemmTile> tiles{{128, 256, 16, 8, 16}, {128, 128, 16, 8, 8}, {128, 64, 16, 8, 4},
                                     {64, 64, 16, 8, 4},    {64, 32, 16, 4, 4},   {32, 32, 16, 4, 4}};
  std::erase_if(tiles, [&](const model::GemmTile& tile) {
    return model::occupancy(device, tile.footprint(problem.word_bytes)).teams == 0;
  });
  return tiles;
}

} // namespace

model::Device device_of(const Arguments& arguments) {
  const bool with_rates = arguments.command == Command::roofline || arguments.command == Command::devices;
  return arguments.device == "live" ? live_device(with_rates) : model::preset(arguments.device);
}

void devices(const Arguments& arguments) {
  if (!arguments.device.empty()) return print(arguments, description(device_of(arguments)));
  std::vector<program::Record> rows;
  for (const model::Preset& preset : model::presets())
    rows.push_back({{"key", preset.key}, {"name", preset.device.name}, {"source", preset.source}});
  program::print_rows(arguments.json, "devices", rows);
}

void tile(const Arguments& arguments) {
  cobble::detail::checked_volume("model::plan_gemm", arguments.sizes);
  const model::GemmProblem problem{arguments.sizes[0], arguments.sizes[1], arguments.sizes[2], arguments.word_bytes};
  const model::Device device = device_of(arguments);
  const std::vector<model::GemmTile> tiles = tiles_for(device, problem);
  const bool is_gpu = device.threads_per_team > 1;
  const model::GemmPlan plan = is_gpu ? model::plan_gemm(device, problem, tiles) : model::GemmPlan{};
  std::vector<program::Record> rows;
  for (const model::GemmTile& tile : tiles) {
    const auto resident = model::occupancy(device, is_gpu ? tile.footprint(problem.word_bytes) : model::Footprint{});
    const std::string chosen =
        plan.parts > 1 ? cobble::detail::join("chosen, with k in ", plan.parts, " parts") : "chosen";
    rows.push_back({{"tile", cobble::detail::join(tile.rows, 'x', tile.cols, 'x', tile.depth)},
                    {"S", tile.fast_words()},
                    {"occupancy", resident.fraction},
                    {"limit", resident.limit},
                    {"traffic", model::gemm_traffic(problem, tile.rows, tile.cols)},
                    {"bound", model::matmul_bound(problem.m, problem.n, problem.k, tile.fast_words())},
                    {"plan", rows.size() == plan.tile ? chosen : std::string("-")}});
  }
  program::print_rows(arguments.json, "tiles", rows);
}

void occupancy(const Arguments& arguments) {
  const model::Occupancy resident =
      model::occupancy(device_of(arguments), {arguments.threads, arguments.registers, arguments.scratch});
  print(arguments, {{"teams", Index{resident.teams}}, {"occupancy", resident.fraction}, {"limit", resident.limit}});
}

void roofline(const Arguments& arguments) {
  const model::Device device = device_of(arguments);
  double operations = arguments.operations;
  double bytes = arguments.bytes;
  if (!arguments.problem.empty()) {
    const Problem problem(arguments);
    bytes = problem.bound(device.fast_bytes() / arguments.word_bytes) * arguments.word_bytes;
    operations = problem.operations();
  } else if (bytes == 0) {
    return print_roofs(arguments, device);
  }
  const auto* const kind =
      std::find_if(model::all_arithmetic.begin(), model::all_arithmetic.end(),
                   [&](model::Arithmetic known) { return name_of(known) == arguments.arithmetic; });
  const model::Roofline line = model::roofline(device, *kind, operations, bytes);
  print(arguments, {{"arithmetic", arguments.arithmetic},
                    {"operations", operations},
                    {"bytes", bytes},
                    {"FLOP/byte", line.intensity},
                    {"ridge", line.ridge},
                    {"limit", line.limit},
                    {"TFLOP/s", line.rate / 1e12},
                    {"least_seconds", line.seconds}});
}

void access(const Arguments& arguments) {
  const model::Device device = device_of(arguments);
  const model::Access pattern =
      model::strided_access(device.lanes, arguments.word_bytes, arguments.stride, arguments.offset);
  const model::Coalescing memory = model::coalescing(pattern, device.transaction_bytes);
  const model::BankUse scratch = model::bank_use(pattern, device.banks);
  print(arguments, {{"lanes", Index{device.lanes}},
                    {"transaction_bytes", Index{device.transaction_bytes}},
                    {"transactions", memory.transactions},
                    {"efficiency", memory.efficiency},
                    {"banks", Index{device.banks}},
                    {"passes", scratch.passes},
                    {"conflicts", scratch.conflicts()}});
}

} // namespace io
