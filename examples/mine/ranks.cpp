#include "mine/ranks.hpp"

#include <cstdlib>
#include <iostream>

namespace mine {
namespace {

int rank = 0;
int size = 1;

/// Starting MPI takes a good part of a second, which a lone process need not pay.
[[maybe_unused]] bool was_launched() {
  return std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr || std::getenv("PMI_RANK") != nullptr ||
         std::getenv("PMIX_RANK") != nullptr;
}

} // namespace

#ifdef COBBLE_MINE_WITH_MPI
Ranks::Ranks() {
  if (!was_launched()) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) return;
  static struct : std::streambuf {
    int overflow(int c) override { return traits_type::not_eof(c); }
  } nowhere;
  std::cout.rdbuf(&nowhere);
}

Ranks::~Ranks() {
  if (was_launched()) MPI_Finalize();
}
#else
Ranks::Ranks() = default;
Ranks::~Ranks() = default;
#endif

bool Ranks::several() { return size > 1; }
bool Ranks::is_first() { return rank == 0; }

} // namespace mine
