#pragma once

// Calls that span the ranks of a communicator. This header alone needs MPI.

#include <cobble/mpi/exact_sum.hpp>
#include <cobble/mpi/graph.hpp>
#include <cobble/mpi/reduce.hpp>
#include <cobble/mpi/stencil.hpp>
#include <cobble/mpi/together.hpp>
