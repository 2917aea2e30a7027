#pragma once

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <array>

namespace program {

/// The median wall time of a call, from batches of about 10 ms, so that waiting for the device costs little.
template <class Exec, class Call> double seconds_per_call(const Exec& exec, Call call) {
  const auto time = [&](int calls) {
    exec.fence();
    const Kokkos::Timer timer;
    for (int i = 0; i < calls; ++i) call();
    exec.fence();
    return timer.seconds() / calls;
  };
  const double first = time(1);
  if (first > 1) return first;
  const int calls = static_cast<int>(std::clamp(0.01 / time(1), 1.0, 100.0));
  std::array<double, 5> samples{};
  for (double& sample : samples) sample = time(calls);
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

} // namespace program
