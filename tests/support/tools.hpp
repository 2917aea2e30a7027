#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace test {

/// Records what Kokkos Tools sees while it lives.
class ToolsLog {
public:
  ToolsLog() {
    kernels.clear();
    allocations = 0;
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
        [](const char* name, std::uint32_t /*device*/, std::uint64_t* /*id*/) { kernels.emplace_back(name); });
    Kokkos::Tools::Experimental::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* /*at*/, std::uint64_t /*bytes*/) {
          allocations += std::string(label).starts_with("cobble::") ? 1 : 0;
        });
  }
  ToolsLog(const ToolsLog&) = delete;
  ToolsLog& operator=(const ToolsLog&) = delete;
  ~ToolsLog() {
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
  }

  static inline std::vector<std::string> kernels;
  static inline int allocations = 0;
};

} // namespace test
