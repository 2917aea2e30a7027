#pragma once

// A word by which one team tells others something while they all run. It orders no other memory on a GPU, so it must
// hold all that it has to say. Kokkos 4's atomic loads and stores are loops of compare-and-swap, which would queue up
// here.

#include <cobble/backend/compiler.hpp>

#include <cstdint>
#include <thread>

namespace cobble::detail {

#ifdef __SYCL_DEVICE_ONLY__
using WordRef = sycl::atomic_ref<std::uint64_t, sycl::memory_order::relaxed, sycl::memory_scope::device>;
#endif

KOKKOS_FORCEINLINE_FUNCTION void publish_word(std::uint64_t* word, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
#elif defined(__HIP_DEVICE_COMPILE__)
  __hip_atomic_store(word, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
#elif defined(__SYCL_DEVICE_ONLY__)
  WordRef(*word).store(value);
#else
  __atomic_store_n(word, value, __ATOMIC_RELEASE);
#endif
}

KOKKOS_FORCEINLINE_FUNCTION std::uint64_t read_word(std::uint64_t* word) {
#ifdef __CUDA_ARCH__
  std::uint64_t value;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
  return value;
#elif defined(__HIP_DEVICE_COMPILE__)
  return __hip_atomic_load(word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
#elif defined(__SYCL_DEVICE_ONLY__)
  return WordRef(*word).load();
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
