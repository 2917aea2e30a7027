#pragma once

#include <cobble/mpi/together.hpp>
#include <cobble/reduce.hpp>

namespace cobble::mpi {

/// The true sum of all ranks' elements, rounded once: the same bits however they are divided. All ranks get it.
template <ExecutionSpace Exec, View X>
auto exact_sum(MPI_Comm comm, const Exec& exec, const X& x, const Options& options = {}) {
  using namespace detail;
  using Real = Computed<Element<X>>;
  return agreed(comm, [&](const Ranks& ranks) {
    ranks.check_same("mpi::exact_sum", join("elements of ", sizeof(Real), " bytes"));
    auto sum = await_value<Unrounded<Real>>(
        {"mpi::exact_sum", options}, exec, [&](const auto& call, auto* result) { sum_exactly(call, exec, x, result); });
    ranks.add_up({reinterpret_cast<std::uint64_t*>(sum.counter), std::size(sum.counter)});
    return FixedPoint<Real>::rounded(sum.counter);
  });
}

} // namespace cobble::mpi
