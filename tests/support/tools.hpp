#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace test {

/// Records what Kokkos Tools sees while it lives.
class ToolsLog {
public:
  ToolsLog() {
    kernels.clear();
    instances.clear();
    others.clear();
    allocations = 0;
    allocated_bytes = 0;
    watch(true);
  }
  ToolsLog(const ToolsLog&) = delete;
  ToolsLog& operator=(const ToolsLog&) = delete;
  ~ToolsLog() { watch(false); }

  static inline std::vector<std::string> kernels;
  static inline std::set<std::uint32_t> instances; ///< Of those kernels.
  static inline std::vector<std::string> others;   ///< Fences, allocations and deep copies.
  static inline int allocations = 0;               ///< Cobble's own.
  static inline std::uint64_t allocated_bytes = 0; ///< By those.

private:
  using Space = Kokkos::Tools::SpaceHandle;

  static void kernel(const char* name, std::uint32_t instance, std::uint64_t* /*id*/) {
    kernels.emplace_back(name);
    instances.insert(instance);
  }

  static void fence(const char* name, std::uint32_t /*instance*/, std::uint64_t* /*id*/) {
    // Kokkos fences around each event for a tool that has not declined that.
    if (!std::string(name).starts_with("Kokkos::Tools::")) others.push_back(std::string("fence ") + name);
  }

  static void allocation(Space /*space*/, const char* label, const void* /*at*/, std::uint64_t bytes) {
    others.push_back(std::string("allocation ") + label);
    if (!std::string(label).starts_with("cobble::")) return;
    ++allocations;
    allocated_bytes += bytes;
  }

  static void copy(Space /*to*/, const char* label, const void* /*at*/, Space /*from*/, const char* /*source*/,
                   const void* /*source_at*/, std::uint64_t /*bytes*/) {
    others.push_back(std::string("copy to ") + label);
  }

  static void watch(bool on) {
    namespace tools = Kokkos::Tools::Experimental;
    tools::set_begin_parallel_for_callback(on ? kernel : nullptr);
    tools::set_begin_parallel_reduce_callback(on ? kernel : nullptr);
    tools::set_begin_parallel_scan_callback(on ? kernel : nullptr);
    tools::set_begin_fence_callback(on ? fence : nullptr);
    tools::set_allocate_data_callback(on ? allocation : nullptr);
    tools::set_begin_deep_copy_callback(on ? copy : nullptr);
  }
};

} // namespace test
