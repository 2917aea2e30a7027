// Must not compile: Blocks need more scratch than a team has on this device
#include "fibers/space.hpp"

#include <cobble/team.hpp>

using Exec = test::Fibers<32>;

struct TooLarge {
  using Blocks = cobble::Blocks<cobble::Tile<double, 128, 128>>;
  void operator()(const cobble::Team<Exec>& /*team*/) const {}
};

void misuse() { cobble::launch(Exec(), "too large", {}, TooLarge{}); }
