#pragma once

#include <cobble/base/error.hpp>
#include <cobble/view/overlap.hpp>
#include <cobble/view/scalar.hpp>

#include <string>
#include <utility>

namespace cobble::detail {

[[gnu::cold]] inline std::string listed(const Index* values, int count, const char* separator) {
  std::string text;
  for (int i = 0; i < count; ++i) text += join(i == 0 ? "" : separator, values[i]);
  return text;
}

template <class T, int Rank> std::string extents_text(const Strided<T, Rank>& view) {
  return Rank == 0 ? "a scalar" : listed(view.extent, Rank, " x ");
}

/// A view as an error names it: `'label' (3 x 4)`.
template <View V> [[gnu::cold]] std::string named(const V& view) {
  const std::string label = ViewTraits<V>::label(view);
  return join(label.empty() ? "an unlabelled view" : "'" + label + "'", " (", extents_text(as_input(view)), ")");
}

template <class Exec, View V> void check_input(const char* call, const V& view) {
  static_assert(Kokkos::SpaceAccessibility<Exec, SpaceOf<V>>::accessible,
                "cobble: the execution space cannot reach this view's memory space; copy the view there first");
  static_assert(std::is_same_v<LayoutOf<V>, Kokkos::LayoutLeft> || std::is_same_v<LayoutOf<V>, Kokkos::LayoutRight> ||
                    std::is_same_v<LayoutOf<V>, Kokkos::LayoutStride>,
                "cobble: a view's layout must be LayoutLeft, LayoutRight or LayoutStride");
  if (data_of(view) == nullptr && as_input(view).size() > 0) fail(call, named(view), " has no memory");
}

template <View Out, View In> void check_disjoint(const char* call, const Out& output, const In& input) {
  if (overlap(as_input(output), as_input(input)))
    fail(call, "the output ", named(output), " overlaps the input ", named(input));
}

template <class Exec, View Out, View... Ins>
void check_output(const char* call, const Out& output, const Ins&... inputs) {
  static_assert(!std::is_const_v<Stored<Out>>, "cobble: an output view cannot have const elements");
  check_input<Exec>(call, output);
  const auto described = as_input(output);
  for (int axis = 0; axis < rank_of<Out>; ++axis)
    if (described.stride[axis] == 0 && described.extent[axis] > 1 && described.size() > 0)
      fail(call, "the output ", named(output), " overlaps itself: axis ", axis, " has stride 0");
  if (overlaps_itself(described))
    fail(call, "the output ", named(output), " overlaps itself: its strides are ",
         listed(described.stride, rank_of<Out>, ", "));
  (check_disjoint(call, output, inputs), ...);
}

/// For a call that has read each element before it writes there: the output may start where the input does.
template <class Exec, View Out, View In>
void check_output_or_in_place(const char* call, const Out& output, const In& input) {
  check_output<Exec>(call, output);
  const auto out = as_input(output);
  const auto in = as_input(input);
  if (sizeof(Element<Out>) != sizeof(Element<In>) || address_of(out.data) != address_of(in.data) ||
      !std::equal(out.stride, out.stride + rank_of<Out>, in.stride))
    check_disjoint(call, output, input);
}

template <View A, View B> void check_apart(const char* call, const A& output, const B& other) {
  if (overlap(as_input(output), as_input(other)))
    fail(call, "the outputs ", named(output), " and ", named(other), " overlap");
}

/// Throws unless the view's integers go up to `largest`.
template <View V> void check_holds(const char* call, const V& view, Index largest) {
  static_assert(rank_of<V> == 1 && Integer<Element<V>>, "cobble: positions and counts must be integers, of rank 1");
  if (largest > 0 && static_cast<std::uint64_t>(Limits<Element<V>>::top) < static_cast<std::uint64_t>(largest))
    fail(call, "the elements of ", named(view), " cannot hold ", largest);
}

/// An axis of `view` as a number from 0. A negative one counts from the end, as in NumPy.
template <std::integral I, View V> int checked_axis(const char* call, I axis, const V& view) {
  if (std::cmp_less(axis, -rank_of<V>) || std::cmp_greater_equal(axis, rank_of<V>))
    fail(call, named(view), " has no axis ", +axis);
  return (static_cast<int>(axis) + rank_of<V>) % rank_of<V>;
}

/// Checks that `view` has the extents of `wanted`, which follow from those of `sources`.
template <View V, class T, View... Sources>
void check_extents(const char* call, const V& view, const Strided<T, rank_of<V>>& wanted, const Sources&... sources) {
  const auto described = as_input(view);
  if (std::equal(described.extent, described.extent + rank_of<V>, wanted.extent)) return;
  std::string cause;
  ((cause += (cause.empty() ? "" : " and ") + named(sources)), ...);
  fail(call, named(view), " must be ", extents_text(wanted), " to go with ", cause);
}

} // namespace cobble::detail
