#pragma once

// Streams that are being captured in a CUDA or HIP graph.

#include <cobble/backend/traits.hpp>
#include <cobble/base/error.hpp>

namespace cobble::detail {

/// A back end with graphs gives its Runtime a `Capture`, as `backend/cuda/capture.hpp` does.
template <class Exec>
concept CanCapture = requires { typename Traits<Exec>::Runtime::Capture; };

/// For work that waits or allocates. Trying it would spoil the capture, and Kokkos would end the program.
template <class Exec> void refuse_capture([[maybe_unused]] const Exec& exec, [[maybe_unused]] const char* call) {
  if constexpr (CanCapture<Exec>) {
    if (typename Traits<Exec>::Runtime::Capture(exec).is_active())
      fail(CallScope::name_or(call), "the stream is being captured in a graph, but this call waits for the device");
  }
}

} // namespace cobble::detail
