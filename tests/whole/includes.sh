#!/usr/bin/env bash
# Holds the headers to the order of docs/architecture.md. Usage: includes.sh FOLDER-THAT-HOLDS-cobble.hpp
set -euo pipefail
cd "$1"

declare -A layer=([version]=0 [base]=0 [model]=1 [view]=2 [backend]=3 [team]=4 [reduce]=5 [scan]=6 [sort]=7 [layout]=8 [gemm]=9
  [sample]=10 [stencil]=11 [graph]=12 [mpi]=13 [cobble]=14)
faults=()

while IFS=: read -r file line; do
  included=${line#*<cobble/}
  included=${included%>*}
  own=${file%%[/.]*}
  other=${included%%[/.]*}
  if [[ -z ${layer[$own]:-} || -z ${layer[$other]:-} ]]; then
    faults+=("$file or $included is in no known folder")
  elif ((layer[$other] > layer[$own])) || [[ $other == mpi && $own != mpi ]]; then
    faults+=("$file includes $included, which comes after it")
  elif ((layer[$other] > layer[team])) && [[ $other != "$own" && $included != "$other.hpp" ]]; then
    faults+=("$file includes $included, and not its family's public header")
  fi
done < <(grep -r '^#include <cobble/' -- *)

# forbid WHAT PATTERN FILES-THAT-MAY: a pattern that only some files may match, outside comments and guards.
forbid() {
  local file
  while read -r file; do
    faults+=("$file uses $1")
  done < <(find -- * -name '*.hpp' | grep -vE "$3" | xargs grep -lP "^((?!//).)*($2)")
}
forbid Kokkos 'Kokkos|KOKKOS' '^(view|backend|team|reduce|scan|sort|layout|gemm|sample|stencil|graph|mpi)'
forbid 'a part of the model that is not for kernels' 'cobble/model(\.hpp|/pebble|/bounds/[^l])' '^(model|cobble\.hpp)'
forbid MPI 'MPI_|<mpi\.h>' '^mpi'
forbid "a vendor's own names" '__(CUDA|HIP|SYCL|device|global|shfl|syncthreads)|\b(cuda|hip)[A-Z]|sycl::|\basm\b|Kokkos::(Cuda|HIP|SYCL)' '^backend/|/cuda/'
forbid 'an event of HIP, which must not outlive its stream' 'hipEvent' '^$'
forbid 'a peer' '\b(cub|thrust)::|cublas|cudnn|cblas' '^$'
for family in reduce scan sort layout gemm sample stencil graph; do
  guards=$(grep -rE --exclude-dir=cuda 'KOKKOS_ENABLE_(CUDA|HIP|SYCL)' "$family" "$family.hpp" | grep -c '' || true)
  ((guards <= 1)) || faults+=("$family has $guards guards for a back end, where one is allowed")
done

((${#faults[@]} == 0)) || printf '%s\n' "${faults[@]}"
exit $((${#faults[@]} > 0))
