#pragma once

// What the simulations share: a cube that MPI's ranks hold in blocks, a progress line, a picture and a summary.

#include "pictures/arguments.hpp"

#include <Kokkos_Core.hpp>
#include <cobble/base/index.hpp>

#include <mpi.h>

#include <string>

namespace simulation {

using cobble::Index;
using Exec = Kokkos::DefaultExecutionSpace;
template <class T> using Field = Kokkos::View<T***, Kokkos::LayoutRight>;

/// Keeps MPI and Kokkos running, in that order, so that Kokkos can give each rank a GPU of its own.
class Runtime {
public:
  Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();
};

/// This rank's block of a cube.
struct Block {
  /// It throws on all ranks if the cube is too small to give each `thinnest` cells along every axis.
  Block(int cube_side, bool periodic, int thinnest);

  template <class T> [[nodiscard]] Field<T> field(const std::string& name) const {
    return Field<T>(name, extent[0], extent[1], extent[2]);
  }

  /// The squared distance of one of its cells from a point, which is given in sides of the cube.
  [[nodiscard]] KOKKOS_FUNCTION double squared_distance(Index i, Index j, Index k, double x, double y, double z) const {
    const auto along = [&](int axis, Index cell, double share) {
      return static_cast<double>(origin[axis] + cell) - share * side;
    };
    return along(0, i, x) * along(0, i, x) + along(1, j, y) * along(1, j, y) + along(2, k, z) * along(2, k, z);
  }

  MPI_Comm comm = MPI_COMM_NULL; ///< Cartesian.
  int side;
  int origin[3] = {};
  int extent[3] = {};
};

/// Times the steps, and on a terminal shows how many are done.
class Progress {
public:
  void show(Index done, Index steps);

  /// Waits for the device.
  double stop();

private:
  Kokkos::Timer timer_;
  double next_ = 0;
  bool shown_ = false;
};

/// Writes the cube's middle plane across its first axis: red above zero and blue below.
void write_picture(const Block& block, const Field<const float>& values, const std::string& path);

struct Outcome {
  Index steps;
  double seconds;
  int bytes_of_cell; ///< The least that one step reads and writes.
  const char* error_name;
  double error;
  double tolerance;
};

/// Prints the speed, its share of the copy ceiling, and the error. It returns the exit status.
int report(const Block& block, const pictures::SimulationArguments& arguments, const Outcome& outcome);

} // namespace simulation
