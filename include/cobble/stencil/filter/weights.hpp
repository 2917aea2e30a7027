#pragma once

// Brings a filter from any memory space and type to where the kernels read it, without waiting for the device.

#include <cobble/sample.hpp>
#include <cobble/stencil/filter/params.hpp>

#include <optional>
#include <span>

namespace cobble::detail {

template <class From> KOKKOS_FUNCTION const From& nth_cell(const Field<const From>& field, Index n) {
  return cell_at(field, n / field.extent[2] / field.extent[1], n / field.extent[2] % field.extent[1],
                 n % field.extent[2]);
}

template <class Exec, class From, class T> struct ConvertWeights {
  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    for (Index i = team.rank(); i < from.size(); i += team.size()) to[i] = convert<T>(nth_cell(from, i));
  }
  Field<const From> from;
  T* to;
};

/// A copy from host memory could wait, or read the user's view after the call has returned. Arguments do neither.
template <class Exec, class T> struct CarryWeights {
  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    for (int i = team.rank(); i < count; i += team.size()) to[i] = carried[i];
  }
  Constant<T, Weights<T>::most_carried> carried;
  int count;
  T* to;
};

template <class T, class From> void convert_weights(const Field<const From>& filter, Index first, std::span<T> values) {
  for (Index i = 0; i < std::min<Index>(std::ssize(values), filter.size() - first); ++i)
    values[static_cast<std::size_t>(i)] = convert<T>(nth_cell(filter, first + i));
}

/// Where a kernel finds the weights; with no pointer, they are in `carried`. `memory` must live until those kernels are
/// launched.
template <class Space, class T, class Exec, class From>
Field<const T> staged_weights(const Exec& exec, const Field<const From>& filter, std::span<T> carried,
                              std::optional<Workspace<T, Exec>>& memory) {
  constexpr bool reachable = Kokkos::SpaceAccessibility<Exec, Space>::accessible;
  constexpr int most_carried = Weights<T>::most_carried;
  if constexpr (reachable && std::same_as<From, T>) {
    return filter;
  } else {
    if (!reachable && filter.size() <= std::ssize(carried)) {
      convert_weights(filter, 0, carried);
      return dense_field<const T>(nullptr, filter.extent);
    }
    T* const to = memory.emplace(exec, filter.size()).data();
    if constexpr (reachable) {
      launch(exec, "cobble::filter::weights", {}, ConvertWeights<Exec, From, T>{filter, to});
    } else {
      for (Index first = 0; first < filter.size(); first += most_carried) {
        T values[most_carried] = {};
        convert_weights<T>(filter, first, values);
        launch(exec, "cobble::filter::weights", {},
               CarryWeights<Exec, T>{Constant<T, most_carried>(values),
                                     static_cast<int>(std::min<Index>(most_carried, filter.size() - first)),
                                     to + first});
      }
    }
    return dense_field<const T>(to, filter.extent);
  }
}

} // namespace cobble::detail
