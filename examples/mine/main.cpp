#include "mine/commands.hpp"
#include "mine/ranks.hpp"
#include "support/arguments.hpp"

namespace mine {
namespace {

void run(const Arguments& arguments) {
  if (!is_shared(arguments.command) && !Ranks::is_first()) return;
  const Kokkos::ScopeGuard kokkos;
  switch (arguments.command) {
  case Command::count:
    return count(arguments);
  case Command::list:
    return list(arguments);
  case Command::cliques:
    return cliques(arguments);
  case Command::motifs:
    return motifs(arguments);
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
  const mine::Ranks ranks;
  return program::guarded([&] {
    mine::run(mine::parse_arguments(argc, argv));
    return 0;
  });
}
