#pragma once

// Devices as their makers describe them. Roofs are at the top clock, which a busy device may not hold.

#include <cobble/base/error.hpp>
#include <cobble/base/immortal.hpp>
#include <cobble/model/device/device.hpp>

#include <string_view>
#include <vector>

namespace cobble::model {

/// A known device, its short name, and where its figures come from.
struct Preset {
  const char* key;    ///< The name by which it is asked for.
  Device device;      ///< Its figures.
  const char* source; ///< Where they are published.
};

} // namespace cobble::model

namespace cobble::detail {

inline model::Device a100() {
  return {.name = "NVIDIA A100 SXM4 40 GB",
          .units = 108,
          .lanes = 32,
          .threads_per_team = 1024,
          .threads_per_unit = 2048,
          .teams_per_unit = 32,
          .scratch_per_team = 163 << 10,
          .scratch_per_unit = 164 << 10,
          .scratch_reserved = 1024,
          .scratch_granule = 128,
          .registers_per_unit = 65536,
          .registers_per_thread = 255,
          .register_granule = 8,
          .register_files = 4,
          .last_cache = 40 << 20,
          .banks = 32,
          .transaction_bytes = 32,
          .bandwidth = 1.555e12,
          .roofs = roofs_at(per_cycle::sm_80, 108, 1.41e9)};
}

inline model::Device t4() {
  model::Device device = a100();
  device.name = "NVIDIA T4";
  device.units = 40;
  device.threads_per_unit = 1024;
  device.teams_per_unit = 16;
  device.scratch_per_team = device.scratch_per_unit = 64 << 10;
  device.scratch_reserved = 0;
  device.scratch_granule = 256;
  device.last_cache = 4 << 20;
  device.bandwidth = 320e9;
  device.roofs = roofs_at(per_cycle::sm_75, device.units, 1.59e9);
  return device;
}

inline model::Device hopper(const char* name, Index last_cache, double bandwidth) {
  using model::Arithmetic;
  model::Device device = a100();
  device.name = name;
  device.units = 132;
  device.scratch_per_team = 227 << 10;
  device.scratch_per_unit = 228 << 10;
  device.last_cache = last_cache;
  device.bandwidth = bandwidth;
  device.roofs = roofs_at(per_cycle::sm_90, device.units, 1.98e9);
  // NVIDIA states these at a lower clock.
  for (const Arithmetic kind :
       {Arithmetic::tensor_tf32, Arithmetic::tensor_f16, Arithmetic::tensor_bf16, Arithmetic::tensor_i8})
    device.roofs[kind] *= 1.83 / 1.98;
  return device;
}

inline model::Device instinct(const char* name, int units, Index last_cache, int line_bytes, double bandwidth,
                              const model::Roofs& per_cycle, double hertz) {
  return {.name = name,
          .units = units,
          .lanes = 64,
          .threads_per_team = 1024,
          .threads_per_unit = 2048,
          .teams_per_unit = 32,
          .scratch_per_team = 64 << 10,
          .scratch_per_unit = 64 << 10,
          .scratch_granule = 512,
          .registers_per_unit = 131072,
          .registers_per_thread = 512,
          .register_granule = 8,
          .register_files = 4,
          .last_cache = last_cache,
          .banks = 32,
          .transaction_bytes = line_bytes,
          .bandwidth = bandwidth,
          .roofs = roofs_at(per_cycle, units, hertz)};
}

/// A unit is an Xe core. With sub-groups of 16, a work-item has 128 registers, or 256 at half the occupancy.
inline model::Device max_1550() {
  return {.name = "Intel Data Center GPU Max 1550",
          .units = 128,
          .lanes = 16,
          .threads_per_team = 1024,
          .threads_per_unit = 1024,
          .teams_per_unit = 64,
          .scratch_per_team = 128 << 10,
          .scratch_per_unit = 128 << 10,
          .scratch_granule = 1024,
          .registers_per_unit = 131072,
          .registers_per_thread = 256,
          .register_granule = 128,
          .register_files = 8,
          .last_cache = 408 << 20,
          .banks = 16,
          .transaction_bytes = 64,
          .bandwidth = 3.2768e12,
          .roofs = roofs_at(per_cycle::xe_hpc, 128, 1.6e9)};
}

} // namespace cobble::detail

namespace cobble::model {

/// All known devices.
inline const std::vector<Preset>& presets() {
  using namespace detail;
  static const Immortal<std::vector<Preset>> all(std::vector<Preset>{
      {"t4", t4(), "NVIDIA's T4 datasheet; CUDA's limits for compute capability 7.5"},
      {"a100", a100(), "NVIDIA's A100 datasheet; CUDA's limits for compute capability 8.0"},
      {"h100", hopper("NVIDIA H100 SXM", 50 << 20, 3.35e12),
       "NVIDIA's H100 datasheet; CUDA's limits for compute capability 9.0"},
      {"h200", hopper("NVIDIA H200 SXM", 60 << 20, 4.8e12),
       "NVIDIA's H200 datasheet; the limits that the device reports"},
      {"mi250x",
       instinct("AMD Instinct MI250X, one of its two dies", 110, 8 << 20, 64, 1.6384e12, per_cycle::gfx90a, 1.7e9),
       "ROCm's MI250 microarchitecture and GPU specifications; f32 is the packed rate"},
      {"mi300x", instinct("AMD Instinct MI300X", 304, (256 + 32) << 20, 128, 5.3e12, per_cycle::gfx942, 2.1e9),
       "ROCm's MI300 microarchitecture and GPU specifications; the last cache is L2 and L3 together"},
      {"max1550", max_1550(), "Intel's Max Series technical overview, and its GPU occupancy calculator"}});
  return *all;
}

/// The known device with this short name. It throws if there is none.
inline const Device& preset(std::string_view key) {
  std::string keys;
  for (const Preset& known : presets()) {
    if (key == known.key) return known.device;
    (keys += ' ') += known.key;
  }
  detail::fail("model::preset", "there is no device '", key, "'; there are", keys);
}

} // namespace cobble::model
