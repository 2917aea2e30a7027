#pragma once

// Interleaved channels to planes and back, for elements so narrow that single ones cannot keep memory busy. A thread
// moves a pack of each channel, and sorts their elements in its registers.

#include <cobble/backend/pack.hpp>
#include <cobble/layout/params.hpp>

namespace cobble::detail {

inline constexpr int most_packed_channels = 4;

template <class Exec, class T, int Channels, bool ToPlanes> class ChannelCopy {
public:
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int width = pack_width<Exec, T>;

  /// Whether the pixels follow each other, and all rows consist of whole packs in both views.
  static bool takes(const CopyParams<T, T>& params) {
    const auto [pixels, channels] = axes_of(params);
    const Axes rest = params.axes.without(params.read_axis()).without(0);
    return channels.extent == Channels && channels.stride.*interleaved == 1 && channels.stride.*planar % width == 0 &&
           pixels.extent % width == 0 && pixels.stride.*interleaved == Channels && pixels.stride.*planar == 1 &&
           rest.steps_by(width, &Offsets::x, 0) && rest.steps_by(width, &Offsets::y, 0) &&
           starts_pack<width>(params.from) && starts_pack<width>(params.to);
  }

  explicit ChannelCopy(const CopyParams<T, T>& params) : from_(params.from), to_(params.to) {
    const auto [pixels, channels] = axes_of(params);
    const Axes rest = params.axes.without(params.read_axis()).without(0);
    Axes packs;
    packs.push({pixels.extent / width, width * pixels.stride});
    for (int i = 0; i < rest.rank; ++i) packs.push(rest.axis[i]);
    packs_ = Walk(packs);
    step_.*planar = channels.stride.*planar;
  }

  [[nodiscard]] Index teams() const { return ceil_div(packs_.size(), threads); }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index number = team.index() * threads + team.rank();
    if (number >= packs_.size()) return;
    const Offsets start = packs_(number);
    Pack<T, width> in[Channels];
    Pack<T, width> out[Channels];
    COBBLE_UNROLL
    for (int i = 0; i < Channels; ++i) in[i] = load_pack<width>(from_ + start.x + i * step_.x);
    COBBLE_UNROLL
    for (int n = 0; n < Channels * width; ++n) {
      if constexpr (ToPlanes) {
        out[n % Channels][n / Channels] = in[n / width][n % width];
      } else {
        out[n / width][n % width] = in[n % Channels][n / Channels];
      }
    }
    COBBLE_UNROLL
    for (int i = 0; i < Channels; ++i) store_pack(out[i], to_ + start.y + i * step_.y);
  }

private:
  static constexpr Index Offsets::* interleaved = ToPlanes ? &Offsets::x : &Offsets::y;
  static constexpr Index Offsets::* planar = ToPlanes ? &Offsets::y : &Offsets::x;

  /// The pixels' and the channels'.
  static std::pair<Axis, Axis> axes_of(const CopyParams<T, T>& params) {
    const Axis* const axis = params.axes.axis;
    return {axis[ToPlanes ? 0 : params.read_axis()], axis[ToPlanes ? params.read_axis() : 0]};
  }

  const T* from_;
  T* to_;
  Walk packs_;
  Offsets step_{width, width}; ///< Between a thread's packs.
};

/// For views whose fastest axes differ. False if no kernel takes them.
template <int Channels = 2, bool ToPlanes = true, class Exec, class T>
bool try_channel_copy(const Call& call, const Exec& exec, const CopyParams<T, T>& params) {
  using Kernel = ChannelCopy<Exec, T, Channels, ToPlanes>;
  if (Kernel::takes(params)) {
    const Kernel kernel(params);
    run(call, exec,
        params.choice("cobble::copy::channels", "a few narrow channels, in aligned rows",
                      Kernel::threads * Kernel::width, Channels),
        {.teams = kernel.teams()}, kernel);
    return true;
  }
  if constexpr (ToPlanes || Channels < most_packed_channels)
    return try_channel_copy<Channels + (ToPlanes ? 0 : 1), !ToPlanes>(call, exec, params);
  return false;
}

} // namespace cobble::detail
