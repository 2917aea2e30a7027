#pragma once

// What the calls of NVIDIA's libraries share.

#include "support/data.hpp"

#include <source_location>
#include <stdexcept>

namespace bench {

inline cudaStream_t stream() { return Exec().cuda_stream(); }

inline void check(int status, std::source_location place = std::source_location::current()) {
  if (status != 0)
    throw std::runtime_error(cobble::detail::join("the peer at line ", place.line(), " failed with status ", status));
}

template <class Call> std::function<void()> with_temporary(Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  return [call, memory = Buffer<char>("cub", bytes + 1)] {
    std::size_t size = memory.size();
    check(call(memory.data(), size));
  };
}

} // namespace bench
