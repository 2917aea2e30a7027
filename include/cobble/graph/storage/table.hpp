#pragma once

// The columns that a graph keeps of its tables of rows and of vertices. Every cell is 64 bits that compare as integers.

#include <cobble/graph/storage/dictionary.hpp>
#include <cobble/graph/storage/names.hpp>

#include <bit>
#include <memory>

namespace cobble::graph::detail {

inline constexpr std::int64_t empty_cell = std::numeric_limits<std::int64_t>::min();

/// An integer that orders doubles as they compare. Both zeros become 0.
inline std::int64_t real_cell(double value) {
  const auto bits = std::bit_cast<std::int64_t>(value);
  return bits < 0 ? empty_cell - bits : bits;
}

enum class CellKind {
  unread, ///< The table has the column, but nobody asked for it.
  number,
  date, ///< Seconds since 1970.
  text, ///< A code of the graph's dictionary.
};

struct TableColumn {
  void hold(std::vector<std::int64_t> values) {
    const auto kept = std::make_shared<const std::vector<std::int64_t>>(std::move(values));
    cells = kept->data();
    size = std::ssize(*kept);
    storage = kept;
  }

  std::string name;
  CellKind kind = CellKind::unread;
  int decimals = 0;      ///< A cell is the number times ten to this.
  bool is_real = false;  ///< The numbers do not fit that way, so the cells come from `real_cell`.
  bool is_blank = false; ///< All cells are empty, so it may stand for any kind.
  const std::int64_t* cells = nullptr;
  Index size = 0;
  std::shared_ptr<const void> storage = {};
  std::shared_ptr<const Texts> as_written = {};
  std::string fault = {}; ///< The line that made text of a column of mostly numbers or dates, and why.
};

struct Tables {
  std::vector<TableColumn> rows;
  std::vector<TableColumn> vertices;
  int time = -1; ///< Among `rows`.
  /// One for all columns, so that the codes of any two can be compared.
  std::shared_ptr<Dictionary> texts = std::make_shared<Dictionary>();
  std::vector<std::string> conditions_met; ///< By all the rows that a simple graph was made from.
};

} // namespace cobble::graph::detail
