#pragma once

// Turns a query into levels. They follow the pattern as written, except that an edge whose ends are both matched
// comes at once, since it can only prune, and one that touches nothing matched must wait.

#include <cobble/graph/pattern/query.hpp>
#include <cobble/graph/temporal/symmetry.hpp>

#include <bit>

namespace cobble::graph::detail {

class RowPlanner {
public:
  /// `prunes` says that a user's function sees each partial match.
  RowPlanner(const char* call, const Tables& tables, const Query& query, bool prunes)
      : call_(call), query_(query), edges_(query.pattern.edges()), prunes_(prunes) {
    const Pattern& pattern = query.pattern;
    if (pattern.size() > small_pattern || edges_.empty() || std::ssize(edges_) > most_row_edges)
      fail(call, "a pattern of rows has 1 to ", most_row_edges, " edges and up to ", small_pattern,
           " vertices, unlike ", pattern);
    if (tables.time < 0 && !query.any_order) fail(call, "the graph has no times, so a query must ask for any order");
    program_.vertices = pattern.size();
    for (int v = 0; v < pattern.size(); ++v) program_.labels[v] = pattern.label(v);
    for (ParsedCondition& parsed : parsed_conditions(call, tables, query.where, edge_count(), pattern.size()))
      (parsed.condition.filters_rows() ? program_.filters : program_.tests).push_back(std::move(parsed));
  }

  RowProgram program(LastLevel last) && {
    while (program_.size() < edge_count()) add_level();
    break_symmetries();
    find_return_path();
    place_tests();
    const RowLevel& end = program_.levels.back();
    program_.counts_last = (last == LastLevel::counts || (last == LastLevel::counts_if_it_closes && end.closes)) &&
                           program_.size() > 1 && !end.has_tests && end.parallel == 0 && !prunes_ &&
                           program_.rivals.empty();
    return std::move(program_);
  }

private:
  [[nodiscard]] int edge_count() const { return static_cast<int>(edges_.size()); }
  [[nodiscard]] const PatternEdge& edge(int e) const { return edges_[static_cast<std::size_t>(e)]; }
  [[nodiscard]] VertexSet ends_of(int e) const { return 1U << edge(e).from | 1U << edge(e).to; }

  void add_level() {
    const EdgeSet edges = program_.levels.empty() ? 0 : program_.levels.back().edges;
    const VertexSet vertices = program_.levels.empty() ? 0 : program_.levels.back().vertices;
    const auto matched_ends = [&](int e) { return has(edges, e) ? -1 : std::popcount(ends_of(e) & vertices); };
    int next = 0;
    for (int e = 1; e < edge_count(); ++e)
      if (matched_ends(e) > matched_ends(next)) next = e;

    RowLevel level{next,
                   edge(next).from,
                   edge(next).to,
                   edge(next).is_arc ? Direction::out : Direction::either,
                   matched_ends(next) == 2,
                   edges | 1U << next,
                   vertices | ends_of(next)};
    if (matched_ends(next) == 1 && !has(vertices, level.from)) turn_round(level);
    if (query_.any_order) {
      level.near = edges;
      for (int e = 0; e < edge_count(); ++e)
        if (has(edges, e) && ends_of(e) == ends_of(next) &&
            (edge(e).from == edge(next).from || !edge(e).is_arc || !edge(next).is_arc))
          level.parallel |= 1U << e;
    } else {
      const EdgeSet later = edges >> next << next;
      level.near = edges & 1U;
      level.after = std::bit_floor(edges & ~later);
      level.before = later & -later;
    }
    program_.levels.push_back(level);
  }

  static void turn_round(RowLevel& level) {
    std::swap(level.from, level.to);
    level.direction = reversed(level.direction);
  }

  /// Each level's row must be the first of its orbit, as the vertices of a simple graph's pattern are the largest.
  void break_symmetries() {
    unsigned pinned[2] = {prunes_ ? ~0U : 0U, prunes_ ? ~0U : 0U};
    for (const ParsedCondition& test : program_.tests)
      for (const int vertices : {0, 1}) pinned[vertices] |= test.condition.subjects(vertices != 0);
    RowSymmetries symmetries(call_, query_.pattern, query_.any_order, pinned[0], pinned[1]);
    program_.rivals = std::move(symmetries.rivals);
    std::vector<RowPermutation>& group = symmetries.automorphisms;
    for (const RowLevel& level : program_.levels) {
      EdgeSet orbit = 0;
      for (const RowPermutation& way : group) orbit |= 1U << way.edge[level.edge];
      for (RowLevel& other : program_.levels) {
        if (other.edge == level.edge || !has(orbit, other.edge)) continue;
        other.after |= 1U << level.edge;
        other.parallel &= ~other.after;
      }
      std::erase_if(group, [&](const RowPermutation& way) { return way.edge[level.edge] != level.edge; });
    }
    // Only the swap of a pattern's two vertices can be left.
    if (group.size() > 1) program_.levels[0].direction = Direction::out;
  }

  /// The levels that lead from the first one to a closing level's end `vertex`, last first, while their edges rise.
  std::vector<RowLevel*> levels_leading_to(int vertex, int closing_edge) {
    std::vector<RowLevel*> found;
    int next_edge = closing_edge;
    for (int i = program_.size() - 1; i > 0; --i) {
      RowLevel& level = program_.levels[static_cast<std::size_t>(i)];
      if (level.closes || level.to != vertex) continue;
      if (!query_.any_order && level.edge > next_edge) break;
      found.push_back(&level);
      vertex = level.from;
      next_edge = level.edge;
    }
    return found;
  }

  void find_return_path() {
    RowLevel& first = program_.levels[0];
    std::vector<RowLevel*> longest;
    RowLevel closing;
    for (RowLevel level : program_.levels) {
      if (has(first.vertices, level.to)) turn_round(level);
      if (!level.closes || !has(first.vertices, level.from)) continue;
      if (std::vector<RowLevel*> found = levels_leading_to(level.to, level.edge); found.size() > longest.size()) {
        longest = std::move(found);
        closing = level;
      }
    }
    if (longest.size() < 2) return; // A triangle's last edge is looked up as quickly.
    if (closing.from != first.from) turn_round(first);
    if (longest.back()->from == first.to) longest.push_back(&first);

    ReturnPath& path = program_.path;
    path.rises = !query_.any_order;
    path.directions[0] = closing.direction;
    path.follows_first = path.rises || has(closing.after, first.edge);
    for (RowLevel* level : longest) {
      level->steps_to_return = ++path.steps;
      path.directions[path.steps] = reversed(level->direction);
      if (level == longest.back()) break;
      path.follows_first = path.rises || (path.follows_first && has(level->after, first.edge));
    }
  }

  void place_tests() {
    for (ParsedCondition& test : program_.tests) {
      Condition& condition = test.condition;
      const auto level = std::find_if(program_.levels.begin(), program_.levels.end(), [&](const RowLevel& each) {
        return (condition.subjects(false) & ~each.edges) == 0 && (condition.subjects(true) & ~each.vertices) == 0;
      });
      condition.stage = level->edge;
      level->has_tests = true;
    }
    for (RowLevel& level : program_.levels)
      if (!level.closes &&
          (program_.labels[level.to] != any_label || (level.edge == 0 && program_.labels[level.from] != any_label)))
        level.has_tests = true;
  }

  const char* call_;
  const Query& query_;
  const std::vector<PatternEdge>& edges_;
  bool prunes_;
  RowProgram program_;
};

} // namespace cobble::graph::detail
