#pragma once

// The copy that needs no scratch, for views whose fastest axes agree.

#include <cobble/backend/pack.hpp>
#include <cobble/layout/params.hpp>

namespace cobble::detail {

/// Threads take packs of Width in the order of `to`. A row's last pack may be short.
template <class Exec, class From, class To, int Width> class DirectCopy {
public:
  static constexpr int threads = team_threads<Exec, 256>;
  /// On an H200 one wide pack a thread reaches the copy ceiling; two lose 3%, and four 5%.
  static constexpr int batch = Width > 1 ? 1 : clamped(32 / static_cast<int>(sizeof(From)), 1, 8);
  static constexpr int teams_per_unit = Width > 1 ? 8 : 0;
  static constexpr Index tile = Index{threads} * batch * Width;

  static bool takes(const CopyParams<From, To>& params) {
    const Axis& row = params.axes.axis[0];
    return row.stride == Offsets{1, 1} && starts_pack<Width>(params.from) && starts_pack<Width>(params.to) &&
           params.axes.steps_by(Width, &Offsets::x, 1) && params.axes.steps_by(Width, &Offsets::y, 1);
  }

  explicit DirectCopy(const CopyParams<From, To>& params)
      : from_(params.from), to_(params.to), row_(params.axes.axis[0]), packs_in_row_(ceil_div(row_.extent, Width)),
        rows_(params.axes.without(0)) {}

  [[nodiscard]] Index teams() const { return ceil_div(packs_in_row_.divisor() * rows_.size(), Index{threads} * batch); }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index packs = packs_in_row_.divisor() * rows_.size();
    const Index first = team.index() * threads * batch + team.rank();
    Pack<From, Width> values[batch] = {};
    To* targets[batch] = {};
    COBBLE_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (first + Index{i} * threads >= packs) break;
      const auto [start, pack] = row_and_pack(first + Index{i} * threads);
      const Offsets at = start + pack * Width * (Width > 1 ? Offsets{1, 1} : row_.stride);
      if (const Index left = row_.extent - pack * Width; Width > 1 && left < Width) {
        for (Index j = 0; j < left; ++j) to_[at.y + j] = convert<To>(from_[at.x + j]);
      } else {
        values[i] = load_pack<Width>(from_ + at.x);
        targets[i] = to_ + at.y;
      }
    }
    COBBLE_UNROLL
    for (int i = 0; i < batch; ++i)
      if (targets[i] != nullptr) store_pack(converted(values[i]), targets[i]);
  }

private:
  struct Place {
    Offsets row;
    Index pack;
  };

  /// With one pack a thread, the arithmetic before its load shows in the bandwidth.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place row_and_pack(Index number) const {
    if (rows_.size() == 1) return {{}, number};
    const auto [row, pack] = packs_in_row_(number);
    return {rows_(row), pack};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Pack<To, Width> converted(const Pack<From, Width>& pack) {
    Pack<To, Width> result;
    COBBLE_UNROLL
    for (int i = 0; i < Width; ++i) result[i] = convert<To>(pack[i]);
    return result;
  }

  const From* from_;
  To* to_;
  Axis row_;
  FastDivmod packs_in_row_;
  Walk rows_;
};

template <class Exec, class From, class To>
using WideCopy = DirectCopy<Exec, From, To, smaller(pack_width<Exec, From>, pack_width<Exec, To>)>;

template <class Kernel, class Exec, class From, class To>
void copy_directly(const Call& call, const Exec& exec, const CopyParams<From, To>& params, const char* reason) {
  const Kernel kernel(params);
  run(call, exec, params.choice("cobble::copy::direct", reason, Kernel::tile), {.teams = kernel.teams()}, kernel);
}

} // namespace cobble::detail
