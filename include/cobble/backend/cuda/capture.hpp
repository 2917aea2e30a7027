#pragma once

#include <cobble/view/compat.hpp>

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <utility>

namespace cobble::detail {

/// The graph, if any, in which an instance's stream is being captured.
class CudaCapture {
public:
  /// Work with equal keys runs in order, in each replay.
  using Key = std::pair<unsigned long long, cudaStream_t>;

  explicit CudaCapture(const Kokkos::Cuda& exec) : key_(0, exec.cuda_stream()), device_(exec.cuda_device()) {
    if (cudaStreamGetCaptureInfo(key_.second, &status_, &key_.first, &graph_) != cudaSuccess) cudaGetLastError();
  }

  [[nodiscard]] bool is_active() const { return status_ != cudaStreamCaptureStatusNone; }
  [[nodiscard]] Key key() const { return key_; }

  /// Expires once the graph, its copies and their launches have all ended. It is empty if the capture has failed.
  [[nodiscard]] std::weak_ptr<void> lifetime() const {
    using Token = std::shared_ptr<char>;
    if (status_ != cudaStreamCaptureStatusActive) return {};
    auto token = std::make_unique<Token>(std::make_shared<char>());
    const std::weak_ptr<void> watcher = *token;
    const cudaHostFn_t drop = [](void* held) { delete static_cast<Token*>(held); };
    cudaUserObject_t owner = nullptr;
    if (cudaUserObjectCreate(&owner, token.get(), drop, 1, cudaUserObjectNoDestructorSync) != cudaSuccess) return {};
    static_cast<void>(token.release());
    if (cudaGraphRetainUserObject(graph_, owner, 1, cudaGraphUserObjectMove) == cudaSuccess) return watcher;
    cudaUserObjectRelease(owner, 1);
    return {};
  }

  /// Device memory whose first `zeroed` bytes are zero, or none. Kokkos's allocations cannot be made in a capture.
  [[nodiscard]] std::shared_ptr<char> allocate(std::size_t bytes, std::size_t zeroed) const {
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    void* memory = nullptr;
    cudaStream_t aside = nullptr;
    const bool made = cudaSetDevice(device_) == cudaSuccess && cudaMalloc(&memory, bytes) == cudaSuccess &&
                      cudaStreamCreateWithFlags(&aside, cudaStreamNonBlocking) == cudaSuccess &&
                      cudaMemsetAsync(memory, 0, zeroed, aside) == cudaSuccess &&
                      cudaStreamSynchronize(aside) == cudaSuccess;
    if (aside != nullptr) cudaStreamDestroy(aside);
    std::shared_ptr<char> owned(static_cast<char*>(memory), [](char* at) {
      if (at != nullptr) cudaFree(at);
    });
    if (!made) owned.reset();
    cudaThreadExchangeStreamCaptureMode(&mode);
    return owned;
  }

private:
  Key key_;
  int device_;
  cudaStreamCaptureStatus status_ = cudaStreamCaptureStatusNone;
  cudaGraph_t graph_ = nullptr;
};

} // namespace cobble::detail
