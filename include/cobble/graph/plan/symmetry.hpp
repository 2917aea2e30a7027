#pragma once

// A pattern's automorphisms, which may be too many to list. Backtracking finds one that makes a given move, and a few
// such give the orbits, the group's order and its generators (Sims's stabiliser chain).

#include <cobble/graph/kernels/count_type.hpp>
#include <cobble/graph/plan/constraints.hpp>

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

namespace cobble::graph::detail {

/// A pattern's vertex `from`, or with `to` an edge as seen from there. With neither it stands for the whole pattern.
struct Terminal {
  [[nodiscard]] bool is_total() const { return from < 0; }
  [[nodiscard]] KOKKOS_FUNCTION bool is_edge() const { return to >= 0; }
  [[nodiscard]] Terminal reversed() const { return is_edge() ? Terminal{to, from} : *this; }
  [[nodiscard]] VertexSet vertices() const { return (is_total() ? 0 : 1U << from) | (is_edge() ? 1U << to : 0); }
  [[nodiscard]] Terminal moved(const Permutation& image) const {
    return {is_total() ? -1 : image[from], is_edge() ? image[to] : -1};
  }
  auto operator<=>(const Terminal&) const = default;

  int from = -1;
  int to = -1;
};

/// The orbit of `start` under the group of the generators, or nothing if it has more than `most` members.
template <class T, class Move>
std::optional<std::set<T>> closure(const T& start, const std::vector<Permutation>& generators, Move move,
                                   std::size_t most = ~std::size_t{0}) {
  std::set<T> found{start};
  std::vector<const T*> queue{&*found.begin()};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    for (const Permutation& image : generators)
      if (const auto [place, is_new] = found.insert(move(*queue[i], image)); is_new) queue.push_back(&*place);
    if (found.size() > most) return std::nullopt;
  }
  return found;
}

class Symmetries {
public:
  /// An automorphism keeps `colour(a, b)` of each pair, and of each vertex with itself.
  template <class Colour> Symmetries(int size, Colour colour) : size_(size) {
    colours_.reserve(static_cast<std::size_t>(size) * static_cast<std::size_t>(size));
    for (int a = 0; a < size; ++a)
      for (int b = 0; b < size; ++b) colours_.push_back(colour(a, b));
    refine();
    // From the end, so that the generators found so far fix the earlier vertices, and often make the move already.
    for (int v = size - 1; v >= 0; --v) {
      VertexSet images = 1U << v;
      for (const int other : Members{alike_[v] & ~first_vertices(v + 1)}) {
        const std::optional<Permutation> image =
            has(images, other) ? std::nullopt : moving(first_vertices(v), v, other);
        if (!image) continue;
        generators_.push_back(*image);
        images = orbit(v);
      }
      order_ = order_ * static_cast<std::uint64_t>(std::popcount(images));
    }
  }

  template <int Most>
  explicit Symmetries(const Constraints<Most>& constraints)
      : Symmetries(constraints.size, [&](int a, int b) {
          return (a == b ? Index{constraints.label[a]} * 256 : 0) + constraints.links[a][b];
        }) {}

  [[nodiscard]] const Count& order() const { return order_; }
  [[nodiscard]] const std::vector<Permutation>& generators() const { return generators_; }

  /// The images of a vertex under the automorphisms that move none of `fixed`.
  [[nodiscard]] VertexSet orbit(int vertex, VertexSet fixed = 0) const {
    VertexSet images = 1U << vertex;
    for (VertexSet done = 0; done != images;) {
      const int next = std::countr_zero(images & ~done);
      done |= 1U << next;
      for (const Permutation& image : generators_) images |= 1U << image[next];
    }
    for (const int other : Members{fixed == 0 ? 0 : images & ~(1U << vertex)})
      if (has(fixed, other) || !moving(fixed, vertex, other)) images &= ~(1U << other);
    return images;
  }

  [[nodiscard]] std::set<Terminal> orbit(Terminal terminal) const {
    const auto move = [](Terminal each, const Permutation& image) { return each.moved(image); };
    return closure(terminal, generators_, move).value_or(std::set<Terminal>());
  }

  /// How many automorphisms keep the terminal in place.
  [[nodiscard]] Count keeping(Terminal terminal) const {
    return order_ / static_cast<std::uint32_t>(orbit(terminal).size());
  }

  /// Every automorphism, of a pattern that has few.
  [[nodiscard]] std::set<Permutation> all() const {
    Permutation identity;
    for (int v = 0; v < size_; ++v) identity[v] = static_cast<std::uint8_t>(v);
    const auto compose = [&](Permutation first, const Permutation& second) {
      for (int v = 0; v < size_; ++v) first[v] = second[first[v]];
      return first;
    };
    return closure(identity, generators_, compose).value_or(std::set<Permutation>());
  }

private:
  using Domains = PerVertex<VertexSet>;

  [[nodiscard]] Index colour(int a, int b) const { return colours_[static_cast<std::size_t>(Index{a} * size_ + b)]; }

  /// Colour refinement, by hashes: two that collide only prune less.
  void refine() {
    const auto mixed = [](std::uint64_t bits) { return (bits ^ bits >> 29) * 0x9e3779b97f4a7c15U; };
    PerVertex<std::uint64_t> hash;
    for (int round = 0; round < 3; ++round) {
      const PerVertex<std::uint64_t> before = hash;
      for (int a = 0; a < size_; ++a)
        for (int b = 0; b < size_; ++b) hash[a] += mixed(mixed(before[b] + static_cast<std::uint64_t>(colour(a, b))));
    }
    for (int a = 0; a < size_; ++a)
      for (int b = 0; b < size_; ++b) alike_[a] |= hash[a] == hash[b] && colour(a, a) == colour(b, b) ? 1U << b : 0;
  }

  [[nodiscard]] std::optional<Permutation> moving(VertexSet fixed, int from, int to) const {
    Domains domains = alike_;
    for (const int v : Members{fixed}) domains[v] = 1U << v;
    domains[from] = 1U << to;
    return completed(domains, first_vertices(size_));
  }

  // NOLINTNEXTLINE(misc-no-recursion): a level for each vertex.
  [[nodiscard]] std::optional<Permutation> completed(const Domains& domains, VertexSet open) const {
    if (open == 0) {
      Permutation image;
      for (int v = 0; v < size_; ++v) image[v] = static_cast<std::uint8_t>(std::countr_zero(domains[v]));
      return image;
    }
    int next = std::countr_zero(open);
    for (const int v : Members{open}) next = std::popcount(domains[v]) < std::popcount(domains[next]) ? v : next;
    open &= ~(1U << next);
    for (const int image : Members{domains[next]}) {
      Domains narrowed = domains;
      narrowed[next] = 1U << image;
      for (const int v : Members{open})
        for (const int w : Members{domains[v]})
          if (w == image || colour(next, v) != colour(image, w) || colour(v, next) != colour(w, image))
            narrowed[v] &= ~(1U << w);
      if (const std::optional<Permutation> found = completed(narrowed, open)) return found;
    }
    return std::nullopt;
  }

  int size_;
  std::vector<Index> colours_;
  Domains alike_;
  std::vector<Permutation> generators_;
  Count order_ = 1;
};

} // namespace cobble::graph::detail
