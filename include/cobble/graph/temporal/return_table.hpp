#pragma once

// Prunes long cycles by a search backwards from the vertex that they must return to, as the closing times of 2SCENT
// (Kumar and Calders, 2018) do. For each number of steps it records the latest row by which a vertex can still return.
// It advances a little with each step of the forward search, so the two meet wherever that is cheapest.

#include <cobble/graph/temporal/program.hpp>

namespace cobble::graph::detail {

/// One thread's table, of up to Capacity pairs of a vertex and a number of steps.
template <int Capacity> class ReturnTable {
public:
  struct Entry {
    Vertex vertex;
    Rank latest;
    std::uint16_t steps;
    std::uint16_t slot;
  };

  /// A slot is in use only if its entry points back at it, so the table is emptied without touching them.
  struct Memory {
    Entry entries[Capacity];
    std::uint16_t slots[2 * Capacity];
  };

  KOKKOS_FUNCTION ReturnTable(const ReturnPath& path, Memory* memory) : path_(path), memory_(memory) {}

  /// From now on cycles return to `home` by rows in `ranks`. What is known of a wider range stays true.
  KOKKOS_FUNCTION void aim(Vertex home, RankRange ranks) {
    if (home == home_ && ranks.first >= ranks_.first && ranks.end <= ranks_.end) return;
    home_ = home;
    ranks_ = ranks;
    complete_steps_ = size_ = next_ = 0;
    rows_ = {0, 0};
    delay_ = steps_before_start;
  }

  /// False only if `vertex` cannot return in so many steps after `rank`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_return(Vertex vertex, int steps, Rank rank) const {
    if (path_.deadlines != nullptr && rank >= deadlines(vertex, steps).last_departure) return false;
    if (steps > complete_steps_) return true;
    const Entry* const entry = entry_in(slot_for(vertex, steps));
    return entry != nullptr && entry->latest > rank;
  }

  /// Follows a few more rows backwards. A table that is full keeps the steps that it has completed.
  KOKKOS_FORCEINLINE_FUNCTION void advance() {
    if (complete_steps_ == path_.steps || size_ == Capacity || --delay_ > 0) return;
    delay_ = 0;
    if (rows_.size() == 0 && !take_next_vertex()) return;
    const Incidence* const entries = path_.lists[complete_steps_].entries;
    for (int i = 0; i < rows_at_once && rows_.size() > 0 && size_ < Capacity; ++i)
      if (const Incidence row = entries[rows_.first++];
          row.neighbour != home_ &&
          (path_.deadlines == nullptr || row.rank > deadlines(row.neighbour, complete_steps_ + 1).first_arrival))
        note(row.neighbour, complete_steps_ + 1, path_.rises ? row.rank : ranks_.end);
  }

private:
  static constexpr int steps_before_start = COBBLE_IS_DEVICE_CODE ? 32 : 4; ///< A short search never needs it.
  static constexpr int rows_at_once = 16;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Deadlines& deadlines(Vertex vertex, int steps) const {
    return path_.deadlines[steps * path_.vertices + vertex];
  }

  /// The entries are also the queue of a breadth-first search.
  KOKKOS_FUNCTION bool take_next_vertex() {
    if (size_ == 0) note(home_, 0, ranks_.end);
    complete_steps_ = next_ < size_ ? memory_->entries[next_].steps : path_.steps;
    if (complete_steps_ == path_.steps) return false;
    const Entry entry = memory_->entries[next_++];
    rows_ = path_.lists[complete_steps_].find(entry.vertex, any_neighbour, {ranks_.first, entry.latest});
    return true;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Entry* entry_in(unsigned slot) const {
    const int index = memory_->slots[slot];
    return index < size_ && memory_->entries[index].slot == slot ? memory_->entries + index : nullptr;
  }

  /// The pair's slot, or the free one where it belongs.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION unsigned slot_for(Vertex vertex, int steps) const {
    unsigned slot = (static_cast<unsigned>(vertex) * small_pattern + static_cast<unsigned>(steps)) * 2654435769U >> 16;
    for (;; ++slot) {
      slot %= 2 * Capacity;
      const Entry* const entry = entry_in(slot);
      if (entry == nullptr || (entry->vertex == vertex && entry->steps == steps)) return slot;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void note(Vertex vertex, int steps, Rank latest) {
    const unsigned slot = slot_for(vertex, steps);
    if (Entry* const entry = entry_in(slot)) {
      entry->latest = larger(entry->latest, latest);
    } else {
      memory_->slots[slot] = static_cast<std::uint16_t>(size_);
      memory_->entries[size_++] = {vertex, latest, static_cast<std::uint16_t>(steps), static_cast<std::uint16_t>(slot)};
    }
  }

  const ReturnPath& path_;
  Memory* memory_;
  Vertex home_ = -1;
  RankRange ranks_ = {0, 0};
  int complete_steps_ = 0;
  int size_ = 0;
  int next_ = 0;
  int delay_ = 0;
  PositionRange rows_ = {0, 0};
};

} // namespace cobble::graph::detail
