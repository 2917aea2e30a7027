#pragma once

#include <cobble/base/error.hpp>
#include <cobble/model/device/device.hpp>

#include <algorithm>
#include <cmath>

namespace cobble::model {

/// The bound on a piece of work that a device's bandwidth and peak rate give.
struct Roofline {
  double seconds = 0;     ///< The least that the work can take.
  double rate = 0;        ///< Operations a second in that time.
  double intensity = 0;   ///< Operations for each byte.
  double ridge = 0;       ///< The intensity from which arithmetic is the limit.
  const char* limit = ""; ///< "memory" or "arithmetic".
};

/// For work of `operations` that moves `bytes` to and from the device's memory.
inline Roofline roofline(const Device& device, Arithmetic kind, double operations, double bytes) {
  constexpr const char* call = "model::roofline";
  if (!std::isfinite(operations) || !std::isfinite(bytes) || operations < 0 || bytes <= 0)
    detail::fail(call, "work cannot have ", operations, " operations and ", bytes, " bytes");
  if (!std::isnormal(device.bandwidth) || device.bandwidth < 0)
    detail::fail(call, "the bandwidth of device '", device.name, "' is not known");
  const double roof = device.roofs[kind];
  if (!std::isnormal(roof) || roof < 0)
    detail::fail(call, "device '", device.name, "' has no roof for ", name_of(kind));
  const double moving = bytes / device.bandwidth;
  const double seconds = std::max(moving, operations / roof);
  return {seconds, operations / seconds, operations / bytes, roof / device.bandwidth,
          seconds > moving ? "arithmetic" : "memory"};
}

} // namespace cobble::model
