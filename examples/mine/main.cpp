#include "mine/commands.hpp"
#include "mine/interrupt.hpp"
#include "mine/ranks.hpp"
#include "support/arguments.hpp"

namespace mine {
namespace {

void run(const Arguments& arguments) {
  const bool shared = arguments.is_shared();
  if (!shared && !Ranks::is_first()) return;
  std::optional<Kokkos::ScopeGuard> kokkos;
  const auto start = [&] {
    if (!arguments.pattern.empty()) cg::Pattern::parse(arguments.pattern);
    if (shared && Ranks::several() &&
        (arguments.file == "-" || arguments.query == "-" || arguments.read.labels == "-" ||
         arguments.read.vertices == "-"))
      throw std::runtime_error("standard input reaches only one rank; name a file that all can read");
    kokkos.emplace();
  };
  shared ? Ranks::together(start) : start();
  switch (arguments.command) {
  case Command::count:
    return count(arguments);
  case Command::list:
    return list(arguments);
  case Command::cliques:
    return cliques(arguments);
  case Command::motifs:
    return motifs(arguments);
  case Command::orbits:
    return orbits(arguments);
  case Command::frequent:
    return frequent(arguments);
  case Command::plan:
    return plan(arguments);
  case Command::info:
    return info(arguments);
  case Command::convert:
    return convert(arguments);
  case Command::generate:
    return generate(arguments);
  }
}

} // namespace
} // namespace mine

int main(int argc, char** argv) {
  mine::remove_drafts_on_interrupt();
  const mine::Ranks ranks;
  return program::guarded([&] {
    try {
      mine::run(mine::parse_arguments(argc, argv));
    } catch (const std::exception&) {
      if (mine::Ranks::is_first()) throw; // It knows the others' errors too, and reports them.
    }
    return 0;
  });
}
