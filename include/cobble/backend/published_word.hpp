#pragma once

// A word by which one team tells others something while they all run. It orders no other memory on a GPU, so it must
// hold all that it has to say.

#include <cobble/backend/compiler.hpp>

#include <cstdint>
#include <thread>

namespace cobble::detail {

KOKKOS_FORCEINLINE_FUNCTION void publish_word(std::uint64_t* word, std::uint64_t value) {
#if COBBLE_IS_DEVICE_CODE
  Kokkos::atomic_store(word, value);
#else
  __atomic_store_n(word, value, __ATOMIC_RELEASE);
#endif
}

KOKKOS_FORCEINLINE_FUNCTION std::uint64_t read_word(std::uint64_t* word) {
#if COBBLE_IS_DEVICE_CODE
  return Kokkos::atomic_load(word);
#else
  return __atomic_load_n(word, __ATOMIC_ACQUIRE);
#endif
}

/// Between two reads. The host thread that is to publish may be waiting for this core.
KOKKOS_FORCEINLINE_FUNCTION void pause_for_word() {
#if !COBBLE_IS_DEVICE_CODE
  std::this_thread::yield();
#endif
}

} // namespace cobble::detail
