#pragma once

// Interleaved channels to planes, for elements so narrow that single ones cannot keep memory busy. A thread loads the
// pixels that make a pack of each channel, and sorts their elements in its registers.

#include <cobble/backend/pack.hpp>
#include <cobble/layout/params.hpp>

namespace cobble::detail {

inline constexpr int most_packed_channels = 4;

template <class Exec, class T, int Channels> class ChannelCopy {
public:
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int width = pack_width<Exec, T>;

  /// Whether the pixels follow each other, and all rows consist of whole packs in both views.
  static bool takes(const CopyParams<T, T>& params) {
    const Axis& pixels = params.axes.axis[0];
    const Axis& channels = params.axes.axis[params.read_axis()];
    const Axes rest = params.axes.without(params.read_axis()).without(0);
    return channels.extent == Channels && channels.stride.x == 1 && channels.stride.y % width == 0 &&
           pixels.extent % width == 0 && pixels.stride == Offsets{Channels, 1} &&
           rest.steps_by(width, &Offsets::x, 0) && rest.steps_by(width, &Offsets::y, 0) &&
           starts_pack<width>(params.from) && starts_pack<width>(params.to);
  }

  explicit ChannelCopy(const CopyParams<T, T>& params)
      : from_(params.from), to_(params.to), plane_(params.axes.axis[params.read_axis()].stride.y) {
    Axes packs = params.axes.without(params.read_axis());
    packs.axis[0] = {packs.axis[0].extent / width, width * packs.axis[0].stride};
    packs_ = Walk(packs);
  }

  [[nodiscard]] Index teams() const { return ceil_div(packs_.size(), threads); }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index number = team.index() * threads + team.rank();
    if (number >= packs_.size()) return;
    const Offsets start = packs_(number);
    Pack<T, width> in[Channels];
    Pack<T, width> out[Channels];
    COBBLE_UNROLL
    for (int i = 0; i < Channels; ++i) in[i] = load_pack<width>(from_ + start.x + i * width);
    COBBLE_UNROLL
    for (int n = 0; n < Channels * width; ++n) out[n % Channels][n / Channels] = in[n / width][n % width];
    COBBLE_UNROLL
    for (int i = 0; i < Channels; ++i) store_pack(out[i], to_ + start.y + i * plane_);
  }

private:
  const T* from_;
  T* to_;
  Index plane_;
  Walk packs_;
};

/// For views whose fastest axes differ. False if no kernel takes them.
template <int Channels = 2, class Exec, class From, class To>
bool try_channel_copy([[maybe_unused]] const Call& call, [[maybe_unused]] const Exec& exec,
                      [[maybe_unused]] const CopyParams<From, To>& params) {
  if constexpr (GpuSpace<Exec> && std::same_as<From, To> && Number<To> && sizeof(To) <= 2 &&
                Channels <= most_packed_channels) {
    using Kernel = ChannelCopy<Exec, To, Channels>;
    if (!Kernel::takes(params)) return try_channel_copy<Channels + 1>(call, exec, params);
    const Kernel kernel(params);
    run(call, exec,
        params.choice("cobble::copy::channels", "a few narrow channels, in aligned rows",
                      Kernel::threads * Kernel::width, Channels),
        {.teams = kernel.teams()}, kernel);
    return true;
  } else {
    return false;
  }
}

} // namespace cobble::detail
