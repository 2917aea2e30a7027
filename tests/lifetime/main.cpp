// Each way in which Kokkos may end. Usage: cobble-lifetime WAY [PLUGIN]

#include "lifetime/sum.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <string_view>

namespace {

int hook_runs = 0;

void check_sum() {
  if (!test::sums_rightly()) std::abort();
}

bool plugin_sums_rightly(const char* path) {
  void* const plugin = dlopen(path, RTLD_NOW);
  return plugin != nullptr && reinterpret_cast<bool (*)()>(dlsym(plugin, "plugin_sums_rightly"))() &&
         dlclose(plugin) == 0;
}

} // namespace

int main(int argc, char** argv) {
  const std::string_view way = argc > 1 ? argv[1] : "";
  if (way == "static-guard") {
    static const Kokkos::ScopeGuard kokkos;
    check_sum();
    return 0;
  }
  Kokkos::initialize();
  if (way == "atexit") {
    // Handlers run from the last, so one call comes after the destructors of the first call's statics.
    if (std::atexit(Kokkos::finalize) != 0 || std::atexit(check_sum) != 0) return 1;
    check_sum();
    return 0;
  }
  if (way == "first-call-in-hook") {
    Kokkos::push_finalize_hook([] {
      ++hook_runs;
      check_sum();
    });
    Kokkos::finalize();
    return hook_runs == 1 ? 0 : 1;
  }
  const bool right =
      way == "closed-plugin" && argc == 3 && plugin_sums_rightly(argv[2]) && plugin_sums_rightly(argv[2]);
  Kokkos::finalize();
  return right ? 0 : 1;
}
