#pragma once

// What the commands that look for patterns share.

#include "mine/commands.hpp"
#include "mine/ranks.hpp"
#include "mine/watch.hpp"

#include <cobble/graph.hpp>

/// `cobble::graph::call(...)`, or among several ranks the call of the same name in `cobble::mpi`.
#ifdef COBBLE_MINE_WITH_MPI
#include <cobble/mpi/graph.hpp>
#define MINE_ON_ALL_RANKS(call, ...)                                                                                   \
  (mine::Ranks::several() ? cobble::mpi::call(MPI_COMM_WORLD, __VA_ARGS__) : cobble::graph::call(__VA_ARGS__))
#else
#define MINE_ON_ALL_RANKS(call, ...) cobble::graph::call(__VA_ARGS__)
#endif

namespace mine {

using program::Digits;
using program::Record;

inline cobble::Path path_of(const Arguments& arguments) {
  return arguments.portable ? cobble::Path::portable : cobble::Path::automatic;
}

inline void print_lines(const Arguments& arguments, const std::string& key, const std::vector<Record>& rows) {
  if (arguments.json) return program::print_json({}, key, rows);
  for (const Record& row : rows)
    for (const auto& field : row) std::cout << program::to_text(field.second) << (&field == &row.back() ? '\n' : ' ');
}

} // namespace mine
