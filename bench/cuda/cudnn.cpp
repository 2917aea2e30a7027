#include "cuda/cudnn.hpp"

#include <cudnn.h>

#include <memory>
#include <stdexcept>

namespace bench {
namespace {

void check_cudnn(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuDNN failed: ") + cudnnGetErrorString(status));
}

template <class T> std::shared_ptr<T> created(cudnnStatus_t (*create)(T**), cudnnStatus_t (*destroy)(T*)) {
  T* object = nullptr;
  check_cudnn(create(&object));
  return {object, destroy};
}

} // namespace

std::function<void()> cudnn_correlate(const float* in, Index rows, Index cols, const float* filter, Index taps,
                                      float* out) {
  const auto handle = created(cudnnCreate, cudnnDestroy);
  const auto image = created(cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor);
  const auto weights = created(cudnnCreateFilterDescriptor, cudnnDestroyFilterDescriptor);
  const auto method = created(cudnnCreateConvolutionDescriptor, cudnnDestroyConvolutionDescriptor);
  const auto side = static_cast<int>(taps);
  check_cudnn(cudnnSetStream(handle.get(), Exec().cuda_stream()));
  check_cudnn(cudnnSetTensor4dDescriptor(image.get(), CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, static_cast<int>(rows),
                                         static_cast<int>(cols)));
  check_cudnn(cudnnSetFilter4dDescriptor(weights.get(), CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 1, 1, side, side));
  check_cudnn(cudnnSetConvolution2dDescriptor(method.get(), side / 2, side / 2, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                              CUDNN_DATA_FLOAT));

  cudnnConvolutionFwdAlgoPerf_t ranked[2 * CUDNN_CONVOLUTION_FWD_ALGO_COUNT];
  int found = 0;
  check_cudnn(cudnnFindConvolutionForwardAlgorithm(handle.get(), image.get(), weights.get(), method.get(), image.get(),
                                                   static_cast<int>(std::size(ranked)), &found, ranked));
  check_cudnn(ranked[0].status);
  check_cudnn(cudnnSetConvolutionMathType(method.get(), ranked[0].mathType));
  return [=, best = ranked[0].algo, memory = Buffer<char>("cudnn", ranked[0].memory + 1)] {
    const float one = 1;
    const float zero = 0;
    check_cudnn(cudnnConvolutionForward(handle.get(), &one, image.get(), in, weights.get(), filter, method.get(), best,
                                        memory.data(), memory.size(), &zero, image.get(), out));
  };
}

} // namespace bench
