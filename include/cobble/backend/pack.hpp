#pragma once

#include <cobble/backend/traits.hpp>
#include <cobble/view/scalar.hpp>

#include <cstdint>

namespace cobble::detail {

/// N neighbouring elements, moved by one instruction.
template <class T, int N> struct Pack {
  T element[N];

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int i) { return element[i]; }
  KOKKOS_FORCEINLINE_FUNCTION const T& operator[](int i) const { return element[i]; }
};

/// How many T fit the back end's widest load; 1 if they do not divide it.
template <class Exec, class T>
inline constexpr int pack_width =
    Traits<Exec>::widest_load % sizeof(T) == 0 && (Number<T> || std::is_trivially_copyable_v<T>)
        ? Traits<Exec>::widest_load / static_cast<int>(sizeof(T))
        : 1;

/// Compilers widen an access only for an aligned type of whole words.
template <std::size_t Bytes> struct __attribute__((aligned(Bytes), may_alias)) RawWords {
  using Word = std::conditional_t<Bytes == 2, std::uint16_t, std::uint32_t>;
  Word word[Bytes / sizeof(Word)];
};

template <int N, class T> KOKKOS_FORCEINLINE_FUNCTION bool starts_pack(const T* pointer) {
  return N == 1 || reinterpret_cast<std::uintptr_t>(pointer) % (N * sizeof(T)) == 0;
}

/// `source` must start a pack.
template <int N, class T> KOKKOS_FORCEINLINE_FUNCTION Pack<T, N> load_pack(const T* source) {
  if constexpr (N == 1) {
    return {{*source}};
  } else {
    const RawWords<N * sizeof(T)> raw = *reinterpret_cast<const RawWords<N * sizeof(T)>*>(source);
    return with_bits_of<Pack<T, N>>(raw);
  }
}

/// `target` must start a pack.
template <int N, class T> KOKKOS_FORCEINLINE_FUNCTION void store_pack(const Pack<T, N>& pack, T* target) {
  if constexpr (N == 1) {
    *target = pack[0];
  } else {
    *reinterpret_cast<RawWords<N * sizeof(T)>*>(target) = with_bits_of<RawWords<N * sizeof(T)>>(pack);
  }
}

/// How the portable kernels read; a back end may offer another with the same shape.
struct PlainLoads {
  template <int N, class T> KOKKOS_FORCEINLINE_FUNCTION static Pack<T, N> load(const T* source) {
    return load_pack<N>(source);
  }
};

template <class Exec> struct FastestLoadsFor {
  using type = PlainLoads;
};

/// The back end's best way to read what is read once. CUDA's is in cuda/memory.hpp.
template <class Exec> using FastestLoads = typename FastestLoadsFor<Exec>::type;

} // namespace cobble::detail
