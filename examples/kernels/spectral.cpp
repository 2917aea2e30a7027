// The Laplacian of a spectral element method by sum factorisation, as in Nekbone: w = D^T G D u. A team takes one
// element of N x N x N points. It differentiates along each axis, applies the symmetric 3 x 3 metric at each point, and
// differentiates back.

#include <cobble/team.hpp>

namespace kernels {
namespace {

/// The derivative at point i of the polynomial that is 1 at point k. As a member of the kernel it is in constant
/// memory.
template <class T, int N> struct Derivative {
  KOKKOS_FUNCTION T operator()(int i, int k) const { return at[i][k]; }
  T at[N][N];
};

/// Fields are (element, i, j, k). The metric is (element, entry, i, j, k), with entries rr, rs, rt, ss, st and tt.
template <class Exec, class Field, class Metric, int N> struct Laplacian {
  using T = typename Field::value_type;
  using Tile = cobble::TensorTile<T, N, N, N>;
  using Blocks = cobble::Blocks<Tile, Tile, Tile, Tile>;
  static constexpr int threads = 128;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const cobble::Index e = team.index();
    const Tile values(team);
    const Tile r(team);
    const Tile s(team);
    const Tile t(team);
    cobble::load(team, u, {e, 0, 0, 0}, values);
    team.barrier();

    cobble::contract<0>(team, d, values, r);
    cobble::contract<1>(team, d, values, s);
    cobble::contract<2>(team, d, values, t);
    team.barrier();

    cobble::for_each_element(team, values, [&](int i, int j, int k) {
      const auto g = [&](int entry) { return metric(e, entry, i, j, k); };
      const T by_r = r(i, j, k);
      const T by_s = s(i, j, k);
      const T by_t = t(i, j, k);
      r(i, j, k) = g(0) * by_r + g(1) * by_s + g(2) * by_t;
      s(i, j, k) = g(1) * by_r + g(3) * by_s + g(4) * by_t;
      t(i, j, k) = g(2) * by_r + g(4) * by_s + g(5) * by_t;
    });
    team.barrier();

    const auto back = [&](int i, int k) { return d(k, i); };
    cobble::contract<0>(team, back, r, r);
    cobble::contract<1>(team, back, s, s);
    cobble::contract<2>(team, back, t, t);
    team.barrier();

    cobble::for_each_element(team, values,
                             [&](int i, int j, int k) { w(e, i, j, k) = r(i, j, k) + s(i, j, k) + t(i, j, k); });
  }

  Derivative<T, N> d;
  Metric metric;
  Field u;
  Field w;
};

template <class Exec, class Field, class Metric, int N>
void laplacian(const Exec& exec, const Derivative<typename Field::value_type, N>& d, const Metric& metric,
               const Field& u, const Field& w, cobble::Report* report = nullptr) {
  cobble::launch(exec, "laplacian", {.teams = u.extent_int(0), .report = report},
                 Laplacian<Exec, Field, Metric, N>{d, metric, u, w});
}

} // namespace
} // namespace kernels
