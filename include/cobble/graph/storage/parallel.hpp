#pragma once

// The arrays and flat loops from which graphs are built.

#include <cobble/backend/copy.hpp>
#include <cobble/graph/storage/names.hpp>
#include <cobble/reduce.hpp>
#include <cobble/team/flat_loop.hpp>
#include <cobble/team/reduce.hpp>
#include <cobble/team/scan.hpp>

namespace cobble::graph::detail {

template <class T, class Exec> using Array = Kokkos::View<T*, typename Exec::memory_space>;

template <class T, class Exec> Array<T, Exec> new_array(const Exec& exec, Index count) {
  return with_room(exec, [&] { return allocate<T, typename Exec::memory_space>(exec, "graph", count); });
}

template <class Exec, class T> Array<T, Exec> uploaded(const Exec& exec, const std::vector<T>& values) {
  const auto array = new_array<T>(exec, std::ssize(values));
  copy_and_wait(exec, values.data(), array.data(), std::ssize(values));
  return array;
}

/// The same in temporary memory.
template <class T, class Exec> class Uploaded {
public:
  Uploaded(const Exec& exec, const std::vector<T>& values) : memory_(exec, std::ssize(values)) {
    if (!values.empty()) copy_and_wait(exec, values.data(), memory_.data(), std::ssize(values));
  }
  [[nodiscard]] const T* data() const { return memory_.data(); }

private:
  Workspace<T, Exec> memory_;
};

template <class Exec, View V> auto downloaded(const Exec& exec, const V& array) {
  std::vector<typename V::non_const_value_type> values(array.size());
  copy_and_wait(exec, array.data(), values.data(), std::ssize(values));
  return values;
}

/// A graph is sorted once, so the pool should not keep the copy that a large sort of `keys` took.
template <class Exec, View Keys> void release_large_copy(const Exec& exec, const Keys& keys) {
  if (as_input(keys).size() * bytes_of<Element<Keys>> >= 64 << 20) release_workspace(exec);
}

/// Op over `term(i)` for each i below `count`. It waits.
template <class Op, class Exec, class Term>
Index fold_items(const Exec& exec, const char* label, Index count, const Term& term) {
  return reduce_indices<Index>(exec, label, count, Op{}, term);
}

} // namespace cobble::graph::detail
