#pragma once

// Whether a stencil's fields and functors fit together. Each mistake gets one sentence from the compiler.

#include <cobble/stencil/fields.hpp>
#include <cobble/stencil/window.hpp>
#include <cobble/view/mistakes.hpp>

namespace cobble::detail {

template <class Field, int Radius>
using ArgumentFor =
    std::conditional_t<Field::is_windowed, Window<typename Field::Cell, Field::rank, Radius>, typename Field::Cell>;

template <int Radius, class Ins, class Outs, class F> struct StencilSignature;

template <int Radius, class... In, class... Out, class F>
struct StencilSignature<Radius, Inputs<In...>, Outputs<Out...>, F> {
  static constexpr int rank = std::max({0, In::rank...});
  static constexpr bool has_fields =
      sizeof...(In) >= 1 && sizeof...(In) <= 32 && sizeof...(Out) >= 1 && sizeof...(Out) <= 32;
  static constexpr bool has_one_rank =
      rank >= 1 && rank <= 3 && ((In::rank == rank) && ...) && ((Out::rank == rank) && ...);

  template <class G, class... Before>
  using Returned =
      std::remove_cvref_t<std::invoke_result_t<const G&, const Before&..., const ArgumentFor<In, Radius>&...>>;

  template <class Result> static constexpr bool fills_outputs() {
    if constexpr (sizeof...(Out) == 1) {
      return (CellConvertsTo<Result, typename Out::Cell> && ...);
    } else if constexpr (components_of<Result> == sizeof...(Out)) {
      return (CellConvertsTo<typename Result::value_type, typename Out::Cell> && ...);
    } else {
      return false;
    }
  }

  static constexpr bool holds() {
    if constexpr (!has_fields) {
      static_assert(has_fields, "cobble::stencil: give from 1 to 32 inputs, and from 1 to 32 outputs");
    } else if constexpr (!has_one_rank) {
      static_assert(has_one_rank, "cobble::stencil: all fields must have one rank, from 1 to 3, beside any components");
    } else if constexpr (!std::is_invocable_v<const F&, const ArgumentFor<In, Radius>&...>) {
      static_assert(never<F>,
                    "cobble::stencil: the functor must take a const cobble::Window<T, Rank, Radius>& with the "
                    "field's cell and rank and the call's radius for each input, or the cell for a centre input");
    } else if constexpr (!fills_outputs<Returned<F>>()) {
      static_assert(never<F>, "cobble::stencil: the functor must return the output's cell, or for several outputs a "
                              "Kokkos::Array with a cell for each");
    } else {
      return true;
    }
    return false;
  }

  template <class Term> static constexpr bool holds_with() {
    if constexpr (holds()) {
      constexpr bool takes = std::is_invocable_v<const Term&, const Returned<F>&, const ArgumentFor<In, Radius>&...>;
      static_assert(takes, "cobble::reducing: the term must take the functor's result, and then all its arguments");
      return takes;
    }
    return false;
  }
};

/// The type that a stencil's term returns.
template <class Signature, class F, class Term>
using StepTerm = typename Signature::template Returned<Term, typename Signature::template Returned<F>>;

} // namespace cobble::detail
