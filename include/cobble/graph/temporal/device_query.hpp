#pragma once

// What any kernel needs of a query on rows: the index, the ranges of ranks, the labels and the conditions.

#include <cobble/graph/search/prepare.hpp>
#include <cobble/graph/temporal/tests.hpp>
#include <cobble/graph/temporal/time_index.hpp>

namespace cobble::graph::detail {

/// The index and the ranges of ranks for one query.
template <class Exec, class Space> struct QueryIndex {
  QueryIndex(const Exec& exec, const MultigraphParts<Space>& graph, const std::vector<ParsedCondition>& filters,
             const std::optional<TimeWindow>& window, bool is_strict)
      : index(time_index(exec, graph, without_texts(filters))) {
    if (window) windows = ranks_within(exec, index->ranked.times, *window);
    bounds = {is_strict ? index->ties(exec) : nullptr, window ? windows.data() : nullptr,
              static_cast<Rank>(index->ranked.size())};
  }

  /// A kernel's traffic depends on the graph. The bound is that of reading its rows once.
  [[nodiscard]] Choice choice(const char* kernel, const char* reason) const {
    return {kernel, reason, {1}, 0, bytes_in<Incidence>(index->ranked.size())};
  }

  std::shared_ptr<TimeIndex<Space>> index;
  Array<RankRange, Exec> windows;
  RankBounds bounds;
};

/// A program on the device, but for its levels.
template <class Exec, class Space> class DeviceQuery {
public:
  DeviceQuery(const Mining& call, const Exec& exec, const MultigraphParts<Space>& graph, const Query& query,
              RowProgram planned)
      : program(std::move(planned)), vertices(graph.vertices),
        ranks(exec, graph, program.filters, window_of(call.name, graph.tables, query.within),
              !query.ties && !query.any_order),
        labels_(exec, {program.labels.of, program.labels.of + small_pattern}),
        conditions_(exec, without_texts(program.tests)), rivals_(exec, program.rivals),
        graph_labels_(graph.labels.data()) {
    if (params().first_rows == 0) call.publish_no_kernel("no row can match");
  }

  [[nodiscard]] RowSearchParams params() const {
    return {.size = program.size(),
            .vertices = program.vertices,
            .counts_last = program.counts_last,
            .bounds = ranks.bounds,
            .rows = ranks.index->ranked.rows.data(),
            .ends = ranks.index->ranked.ends.data(),
            .labels = graph_labels_,
            .wanted_labels = labels_.data(),
            .conditions = conditions_.data(),
            .condition_count = static_cast<int>(program.tests.size()),
            .rivals = rivals_.data(),
            .rival_count = static_cast<int>(program.rivals.size()),
            .first_rows = ranks.index->entries(program.levels[0].direction)};
  }

  const RowProgram program;
  const Index vertices;
  const QueryIndex<Exec, Space> ranks;

private:
  Uploaded<Label, Exec> labels_;
  Uploaded<Condition, Exec> conditions_;
  Uploaded<RowPermutation, Exec> rivals_;
  const Label* graph_labels_;
};

} // namespace cobble::graph::detail
