// The commands that take a DAG.

#include "io/problem.hpp"
#include "support/table.hpp"

#include <cobble/model/pebble/dag_text.hpp>
#include <cobble/model/pebble/fewest_parts.hpp>
#include <cobble/model/pebble/partition.hpp>
#include <cobble/model/pebble/player.hpp>
#include <cobble/model/pebble/solver.hpp>

#include <cmath>
#include <fstream>
#include <iostream>
#include <sstream>

namespace io {
namespace {

model::Dag dag_of(const Arguments& arguments) {
  if (Problem::is_known(arguments.problem) || !arguments.sizes.empty()) return Problem(arguments).dag();
  if (arguments.problem == "-") return model::read_dag(std::cin);
  std::ifstream file(arguments.problem, std::ios::binary);
  if (!file) throw std::runtime_error("'" + arguments.problem + "' is neither a problem nor a file that can be read");
  return model::read_dag(file);
}

std::vector<model::Move> played(const model::Dag& dag, const Arguments& arguments) {
  return model::play(dag, arguments.fast_words, dag.computed(),
                     arguments.eviction == "lru" ? model::Eviction::least_recent : model::Eviction::furthest_use);
}

void print_with_rows(bool json, const program::Record& facts, const char* key,
                     const std::vector<program::Record>& rows) {
  if (json) return program::print_json(facts, rows.empty() ? "" : key, rows);
  program::print_fields(facts);
  if (!rows.empty()) std::cout << '\n';
  program::print_table(rows);
}

void print_game(const Arguments& arguments, const model::Dag& dag, const std::vector<model::Move>& moves) {
  const model::Verdict verdict = model::referee(dag, arguments.fast_words, moves);
  if (!verdict.legal()) throw std::logic_error(verdict.fault);
  program::Record facts{{"vertices", static_cast<Index>(dag.size())},
                        {"loads", verdict.loads},
                        {"stores", verdict.stores},
                        {"cost", verdict.cost()},
                        {"compulsory", dag.compulsory_traffic()}};
  if (Problem::is_known(arguments.problem))
    facts.emplace_back("bound", static_cast<Index>(std::ceil(Problem(arguments).bound(arguments.fast_words) - 1e-6)));
  std::vector<program::Record> rows;
  for (std::size_t i = 0; arguments.moves && i < moves.size(); ++i)
    rows.push_back({{"move", model::name_of(moves[i].action)}, {"vertex", dag.name(moves[i].vertex)}});
  print_with_rows(arguments.json, facts, "moves", rows);
}

} // namespace

void play(const Arguments& arguments) {
  const model::Dag dag = dag_of(arguments);
  print_game(arguments, dag, played(dag, arguments));
}

void solve(const Arguments& arguments) {
  const model::Dag dag = dag_of(arguments);
  print_game(arguments, dag, model::solve(dag, arguments.fast_words, arguments.most_steps));
}

void partition(const Arguments& arguments) {
  const model::Dag dag = dag_of(arguments);
  const Index s = arguments.fast_words;
  const std::vector<model::Move> moves = played(dag, arguments);
  const model::Partition parts = model::partition_of(dag, s, moves);
  program::Record facts{{"cost", model::referee(dag, s, moves).cost()},
                        {"parts_of_this_game", static_cast<Index>(parts.size())}};
  if (dag.size() <= model::most_partitioned_vertices) facts.emplace_back("S(P(2S)-1)", model::partition_bound(dag, s));
  std::vector<program::Record> rows;
  for (const auto& part : parts) {
    std::string names;
    for (const model::Dag::Vertex vertex : part) {
      const std::string& name = dag.name(vertex);
      (names += names.empty() ? "" : " ") +=
          name.find_first_of(" \t\"") == std::string::npos ? name : program::json_string(name);
    }
    rows.push_back({{"part", static_cast<Index>(rows.size())}, {"vertices", names}});
  }
  print_with_rows(arguments.json, facts, "parts", rows);
}

void dot(const Arguments& arguments) {
  const model::Dag dag = dag_of(arguments);
  std::ostringstream text;
  model::write_dot(text, dag,
                   arguments.fast_words > 0 ? model::partition_of(dag, arguments.fast_words, played(dag, arguments))
                                            : model::Partition{});
  if (arguments.json) return program::print_json({{"dot", text.str()}});
  std::cout << text.str();
}

} // namespace io
