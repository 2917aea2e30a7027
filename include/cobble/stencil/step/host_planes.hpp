#pragma once

// The planes of one field as a host thread keeps them, and what moves cells in and out of them.

#include <cobble/stencil/cell_field.hpp>
#include <cobble/stencil/step/axis.hpp>
#include <cobble/view/span.hpp>

#include <algorithm>

namespace cobble::detail {

/// Cells with dense rows, by the domain's indices. With a period, its planes take turns in so many slots.
template <class T> struct HostPlanes {
  [[nodiscard]] int slot(Index z) const { return period > 1 ? static_cast<int>((z - first[0]) % period) : 0; }

  /// The cell of a plane, or in a ring its place in slot 0.
  [[nodiscard]] T* origin(Index z, Index y, Index x) const {
    return data + ((period > 0 ? 0 : (z - first[0]) * stride[0]) + (y - first[1]) * stride[1] + x - first[2]);
  }

  /// A field that starts at this cell.
  [[nodiscard]] CellField<T> from(Index z, Index y, Index x) const {
    return {{origin(z, y, x) + slot(z) * stride[0], {}, {0, stride[1], 1}}};
  }

  operator HostPlanes<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, {first[0], first[1], first[2]}, {stride[0], stride[1], 1}, period};
  }

  T* data;
  Index first[3];
  Index stride[3];
  int period;
};

template <class Field> Field starting_at(Field field, Index z, Index y, Index x) {
  field.data = &cell_at(field, z, y, x);
  return field;
}

/// Of the first plane of two CellFields.
template <class From, class To> void copy_rectangle(const From from, const To to, Index rows, Index cols) {
  if constexpr (From::components == 0 && To::components == 0) {
    if (from.stride[2] == 1 && to.stride[2] == 1 && cols >= 8) {
      for (Index i = 0; i < rows; ++i) std::copy_n(&cell_at(from, 0, i, 0), cols, &cell_at(to, 0, i, 0));
      return;
    }
  }
  const auto copy = [&](Index i, Index j) { to.store(from.load(Index{0}, i, j), Index{0}, i, j); };
  if (cols == 1) {
    for (Index i = 0; i < rows; ++i) copy(i, 0);
    return;
  }
  for (Index i = 0; i < rows; ++i)
    for (Index j = 0; j < cols; ++j) copy(i, j);
}

/// Calls `visit(part, source)` for each part of a span whose cells stand for those from `source` on, or are `filled`.
template <int Radius, class Visit> void for_each_source(const StencilAxis<Radius>& axis, Span span, Visit visit) {
  for (Index i = span.first; i < span.end;) {
    const Index source = source_index(i, axis.extent, axis.sides);
    const Index count = axis.wraps || (source == i && i >= 0) ? std::min(axis.extent - source, span.end - i) : 1;
    visit(Span{i, i + count}, source);
    i += count;
  }
}

/// Calls `visit(part)` for each part of a span in which the indices that the functor sees do not wrap around.
template <int Radius, class Visit> void for_each_unwrapped(const StencilAxis<Radius>& axis, Span span, Visit visit) {
  for (Index i = span.first; i < span.end;) {
    const Index cell = axis.cell(i);
    const Index count = std::min({span.end - i, axis.extent - cell, axis.whole_extent - axis.in_whole(cell)});
    visit(Span{i, i + count});
    i += count;
  }
}

} // namespace cobble::detail
