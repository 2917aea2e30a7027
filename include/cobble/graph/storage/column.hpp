#pragma once

#include <cobble/base/text.hpp>
#include <cobble/graph/storage/parallel.hpp>
#include <cobble/graph/storage/table.hpp>

namespace cobble::graph {

/// A column of numbers or dates, as a kernel sees it. Dates are seconds since 1970. It lasts as long as its graph.
class Column {
public:
  Column() = default;
  /// @private
  explicit Column(const detail::TableColumn& column) : cells_(column.cells), is_real_(column.is_real) {
    for (int i = 0; i < column.decimals; ++i) units_in_one_ *= 10;
  }

  /// Whether cell `i` has no value.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_empty(Index i) const { return cells_[i] == detail::empty_cell; }

  /// The number in a cell that is not empty, rounded to a double.
  KOKKOS_FUNCTION double operator[](Index i) const { return number_in(cells_[i]); }

  /// An integer that orders the cells exactly, and is the least of all for an empty one.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t key(Index i) const { return cells_[i]; }

  /// The number that a key stands for.
  [[nodiscard]] KOKKOS_FUNCTION double number_in(std::int64_t key) const {
    return is_real_ ? detail::with_bits_of<double>(key < 0 ? detail::empty_cell - key : key)
                    : static_cast<double>(key) / static_cast<double>(units_in_one_);
  }

private:
  const std::int64_t* cells_ = nullptr;
  std::int64_t units_in_one_ = 1;
  bool is_real_ = false;
};

namespace detail {

/// Makes the column keep an array in device memory.
template <class Space> void hold_array(TableColumn& column, const Kokkos::View<std::int64_t*, Space>& array) {
  column.storage = std::make_shared<const Kokkos::View<std::int64_t*, Space>>(array);
  column.cells = array.data();
  column.size = static_cast<Index>(array.size());
}

/// Moves cells that were read on the host to where `exec` can reach them.
template <class Exec> void upload_cells(const Exec& exec, std::vector<TableColumn>& columns) {
  if (std::same_as<typename Exec::memory_space, Kokkos::HostSpace>) return;
  for (TableColumn& column : columns) {
    const auto array = new_array<std::int64_t>(exec, column.size);
    copy_and_wait(exec, column.cells, array.data(), column.size);
    hold_array(column, array);
  }
}

inline std::vector<std::string> names_of(const std::vector<TableColumn>& columns, bool unread_too) {
  std::vector<std::string> names;
  for (const TableColumn& column : columns)
    if (unread_too || column.kind != CellKind::unread) names.push_back(column.name);
  return names;
}

inline const TableColumn& column_named(const char* call, const std::vector<TableColumn>& columns,
                                       std::string_view name) {
  for (const TableColumn& column : columns)
    if (column.kind != CellKind::unread && lowered(column.name) == lowered(name)) return column;
  const std::vector<std::string> names = names_of(columns, false);
  fail(call, "the graph keeps no column ", in_quotes(name), names.empty() ? "" : ", only ", listed_in_quotes(names));
}

inline Column numbers_named(const char* call, const std::vector<TableColumn>& columns, std::string_view name) {
  const TableColumn& column = column_named(call, columns, name);
  if (column.kind == CellKind::text && !column.is_blank)
    fail(call, column.fault.empty() ? join("column ", in_quotes(name), " holds text") : column.fault);
  return Column(column);
}

} // namespace detail
} // namespace cobble::graph
