#pragma once

#include "mine/arguments.hpp"

#include <cobble/graph/pattern/pattern.hpp>
#include <cobble/graph/storage/multigraph.hpp>

namespace mine {

namespace cg = cobble::graph;
using Exec = Kokkos::DefaultExecutionSpace;
using Graph = cg::Graph<Exec::memory_space>;
using Multigraph = cg::Multigraph<Exec::memory_space>;

/// That of the text or of the query file.
cg::Pattern pattern_of(const Arguments& arguments);

/// Reads the graph and describes it on standard error. An arc in the pattern makes it directed.
Graph read(const Arguments& arguments, const cg::Pattern& pattern);

/// The same for a command without a pattern, whose conditions must all be on every row or vertex.
Graph read_whole(const Arguments& arguments);

Multigraph read_rows(const Arguments& arguments);

void count(const Arguments& arguments);
void list(const Arguments& arguments);
void cliques(const Arguments& arguments);
void motifs(const Arguments& arguments);
void orbits(const Arguments& arguments);
void frequent(const Arguments& arguments);
void plan(const Arguments& arguments);

void info(const Arguments& arguments);
void convert(const Arguments& arguments);
void generate(const Arguments& arguments);

} // namespace mine
