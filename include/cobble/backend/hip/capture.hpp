#pragma once

#include <cobble/view/compat.hpp>

#include <hip/hip_runtime.h>

#include <cstddef>
#include <memory>
#include <utility>

namespace cobble::detail {

/// The graph, if any, in which an instance's stream is being captured.
class HipCapture {
public:
  /// Work with equal keys runs in order, in each replay.
  using Key = std::pair<unsigned long long, hipStream_t>;

  explicit HipCapture(const Kokkos::HIP& exec) : key_(0, exec.hip_stream()), device_(exec.hip_device()) {
    if (hipStreamGetCaptureInfo_v2(key_.second, &status_, &key_.first, &graph_) != hipSuccess)
      static_cast<void>(hipGetLastError());
  }

  [[nodiscard]] bool is_active() const { return status_ != hipStreamCaptureStatusNone; }
  [[nodiscard]] Key key() const { return key_; }

  /// Expires once the graph, its copies and their launches have all ended. It is empty if the capture has failed.
  [[nodiscard]] std::weak_ptr<void> lifetime() const {
    using Token = std::shared_ptr<char>;
    if (status_ != hipStreamCaptureStatusActive) return {};
    auto token = std::make_unique<Token>(std::make_shared<char>());
    const std::weak_ptr<void> watcher = *token;
    const hipHostFn_t drop = [](void* held) { delete static_cast<Token*>(held); };
    hipUserObject_t owner = nullptr;
    if (hipUserObjectCreate(&owner, token.get(), drop, 1, hipUserObjectNoDestructorSync) != hipSuccess) return {};
    static_cast<void>(token.release());
    if (hipGraphRetainUserObject(graph_, owner, 1, hipGraphUserObjectMove) == hipSuccess) return watcher;
    static_cast<void>(hipUserObjectRelease(owner, 1));
    return {};
  }

  /// Device memory whose first `zeroed` bytes are zero, or none. Kokkos's allocations cannot be made in a capture.
  [[nodiscard]] std::shared_ptr<char> allocate(std::size_t bytes, std::size_t zeroed) const {
    hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
    static_cast<void>(hipThreadExchangeStreamCaptureMode(&mode));
    void* memory = nullptr;
    hipStream_t aside = nullptr;
    const bool made = hipSetDevice(device_) == hipSuccess && hipMalloc(&memory, bytes) == hipSuccess &&
                      hipStreamCreateWithFlags(&aside, hipStreamNonBlocking) == hipSuccess &&
                      hipMemsetAsync(memory, 0, zeroed, aside) == hipSuccess &&
                      hipStreamSynchronize(aside) == hipSuccess;
    if (aside != nullptr) static_cast<void>(hipStreamDestroy(aside));
    std::shared_ptr<char> owned(static_cast<char*>(memory), [](char* at) {
      if (at != nullptr) static_cast<void>(hipFree(at));
    });
    if (!made) owned.reset();
    static_cast<void>(hipThreadExchangeStreamCaptureMode(&mode));
    return owned;
  }

private:
  Key key_;
  int device_;
  hipStreamCaptureStatus status_ = hipStreamCaptureStatusNone;
  hipGraph_t graph_ = nullptr;
};

} // namespace cobble::detail
