#include "io/arguments.hpp"

#include "support/arguments.hpp"

#include <cobble/model/device/roofs.hpp>

#include <CLI/CLI.hpp>

#include <charconv>

namespace io {
namespace {

constexpr const char* problems = R"(Problems and their sizes:
  matmul M N K        matvec M N     transpose M N    reduction N
  fft N               sort N         snake ROWS COLS  stencil EXTENT... [--steps T] [--radius R]
  convolution ROWS COLS FILTER-ROWS FILTER-COLS [CHANNELS FILTERS]
  chain M N K P       for `curve` alone: (M x K times K x N) times N x P
Where a DAG is wanted, PROBLEM may be a file of `operand user` lines, or - for standard input.)";

/// CLI11 would take a number that overflows as the largest, and one with a leading 0 as octal.
CLI::Validator whole_number(Index least) {
  return {[least](std::string& text) -> std::string {
            Index value = 0;
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
            if (error == std::errc::result_out_of_range) return text + " overflows 64 bits";
            if (error != std::errc() || end != text.data() + text.size() || value < least)
              return text + " is not a whole number from " + std::to_string(least);
            text = std::to_string(value);
            return {};
          },
          ""};
}

template <class T>
CLI::Option* add_number(CLI::App& command, const char* name, T& value, const char* help, Index least = 1) {
  return command.add_option(name, value, help)->transform(whole_number(least));
}

CLI::Option* add_problem(CLI::App& command, Arguments& arguments) {
  auto* problem = command.add_option("PROBLEM", arguments.problem, "One of those below");
  add_number(command, "SIZES", arguments.sizes, "Its sizes", 0);
  add_number(command, "--steps", arguments.steps, "A stencil's steps (default 1)");
  add_number(command, "--radius", arguments.radius, "A stencil's radius (default 1)");
  command.footer(problems);
  return problem;
}

CLI::Option* add_fast(CLI::App& command, Arguments& arguments) {
  return add_number(command, "-S,--fast", arguments.fast_words, "The words of fast memory, or red pebbles");
}

CLI::Option* add_device(CLI::App& command, Arguments& arguments) {
  return command.add_option("--device", arguments.device, "A key from `devices`, or live for this build's own");
}

void add_word(CLI::App& command, Arguments& arguments) {
  command.add_option("--word", arguments.word_bytes, "The bytes in a word (default 4)")
      ->check(CLI::IsMember({1, 2, 4, 8, 16}));
}

void add_game(CLI::App& command, Arguments& arguments) {
  add_problem(command, arguments)->required();
  add_fast(command, arguments)->required();
}

void add_eviction(CLI::App& command, Arguments& arguments) {
  command.add_option("--evict", arguments.eviction, "The red pebble to give up (default furthest)")
      ->check(CLI::IsMember({"furthest", "lru"}));
}

void add_roofline(CLI::App& command, Arguments& arguments) {
  add_device(command, arguments)->required();
  auto* problem = add_problem(command, arguments);
  add_word(command, arguments);
  auto* operations = command.add_option("--operations", arguments.operations, "Of a kernel, in place of a problem");
  auto* bytes =
      command.add_option("--bytes", arguments.bytes, "That it moves")->check(CLI::Range(1.0, 1e30).description(""));
  operations->needs(bytes)->excludes(problem);
  bytes->needs(operations);
  std::vector<std::string> kinds;
  kinds.reserve(cobble::model::all_arithmetic.size());
  for (const auto kind : cobble::model::all_arithmetic) kinds.emplace_back(name_of(kind));
  command.add_option("--arithmetic", arguments.arithmetic, "The work's roof (default: the floats of --word)")
      ->check(CLI::IsMember(kinds));
}

/// Where only one of the word and the arithmetic is given, it tells the other.
void settle_precision(Arguments& arguments) {
  std::string& kind = arguments.arithmetic;
  int& word = arguments.word_bytes;
  if (word == 0) word = kind.ends_with("64") ? 8 : kind.ends_with("16") ? 2 : kind.ends_with("i8") ? 1 : 4;
  if (kind.empty()) kind = word >= 8 ? "f64" : word == 4 ? "f32" : word == 2 ? "f16" : "tensor-i8";
}

} // namespace

Arguments parse_arguments(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Tells the least data that a computation must move, and what a device can do with it.");
  app.require_subcommand(1);
  app.add_flag("--json", arguments.json, "Print JSON");
  const auto add = [&](Command command, const char* name, const char* help) -> CLI::App& {
    CLI::App& added = *app.add_subcommand(name, help)->callback([&arguments, command] { arguments.command = command; });
    added.add_flag("--json", arguments.json, "Print JSON");
    return added;
  };

  CLI::App& bound = add(Command::bound, "bound", "Print a problem's proven bound, and its order of growth");
  add_problem(bound, arguments)->required();
  CLI::Option_group& memory = *bound.add_option_group("Fast memory");
  add_fast(memory, arguments);
  add_device(memory, arguments);
  memory.require_option(1);
  add_word(bound, arguments);

  CLI::App& curve = add(Command::curve, "curve", "Print the least traffic of tilings of matmul, convolution or chain");
  add_problem(curve, arguments)->required();
  curve.add_flag("--all", arguments.every_point, "Print every point, and not only buffers that are powers of two");
  curve.add_flag("--svg", arguments.plot, "Print a plot")->excludes("--json");

  CLI::App& play = add(Command::play, "play", "Play the pebble game on a DAG, in the order of its vertices");
  CLI::App& solve = add(Command::solve, "solve", "Find the cheapest game on a DAG of at most 32 vertices");
  CLI::App& partition = add(Command::partition, "partition", "Print the 2S-partition of the game that `play` makes");
  for (CLI::App* game : {&play, &solve, &partition}) add_game(*game, arguments);
  for (CLI::App* game : {&play, &solve}) game->add_flag("--moves", arguments.moves, "Print each move");
  add_number(solve, "--most-steps", arguments.most_steps, "Of the search (default 4194304, about a second)");
  for (CLI::App* game : {&play, &partition}) add_eviction(*game, arguments);
  CLI::App& dot = add(Command::dot, "dot", "Print a DAG for Graphviz; with -S, in the parts of `partition`");
  add_problem(dot, arguments)->required();
  add_fast(dot, arguments);
  add_eviction(dot, arguments);

  add_device(add(Command::devices, "devices", "List the devices, or describe one"), arguments);
  CLI::App& tile = add(Command::tile, "tile", "Compare tiles for a matrix product on a device");
  add_number(tile, "SIZES", arguments.sizes, "M, N and K")->required()->expected(3);
  add_device(tile, arguments)->required();
  add_word(tile, arguments);

  CLI::App& occupancy = add(Command::occupancy, "occupancy", "Print how many teams a unit holds, and what limits them");
  add_device(occupancy, arguments)->required();
  add_number(occupancy, "--threads", arguments.threads, "In a team")->required();
  add_number(occupancy, "--registers", arguments.registers, "For each thread", 0);
  add_number(occupancy, "--scratch", arguments.scratch, "Bytes for each team", 0);

  add_roofline(add(Command::roofline, "roofline", "Print a device's roofs, or what limits some work on it"), arguments);

  CLI::App& access = add(Command::access, "access", "Print the transactions and bank conflicts of a strided access");
  add_device(access, arguments)->required();
  add_word(access, arguments);
  add_number(access, "--stride", arguments.stride, "In words, from one lane to the next (default 1)", 0);
  add_number(access, "--offset", arguments.offset, "In words, of the first lane", 0);

  program::parse(app, argc, argv);
  settle_precision(arguments);
  return arguments;
}

} // namespace io
