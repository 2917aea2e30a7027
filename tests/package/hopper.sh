#!/usr/bin/env bash
# cobble_enable_hopper() on what each kind of Kokkos exports. Usage: hopper.sh CHECKOUT
set -uo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cat > "$work/CMakeLists.txt" << END
cmake_minimum_required(VERSION 3.21)
project(user NONE)
add_library(Kokkos::kokkoscore INTERFACE IMPORTED)
target_compile_options(Kokkos::kokkoscore INTERFACE \${FLAGS})
include("$1/cmake/cobbleHopper.cmake")
cobble_enable_hopper()
get_target_property(options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
get_target_property(linking Kokkos::kokkoscore INTERFACE_LINK_OPTIONS)
message("options: \${options} \${linking}")
END

# expect TEXT CMAKE-ARGUMENT...
expect() {
  rm -rf "$work/build"
  output=$(cmake -S "$work" -B "$work/build" "${@:2}" 2>&1)
  [[ $output == *"$1"* ]] || { echo "Expected '$1' in: $output"; exit 1; }
}
flag=-gencode=arch=compute_90a,code=sm_90a
expect "options: $flag" -DFLAGS=-arch=sm_90
expect 'was not built' -DFLAGS=-arch=sm_80
expect "CUDA>:$flag" -DKokkos_COMPILE_LANGUAGE=CUDA -DKokkos_CUDA_ARCHITECTURES=90
expect "DEVICE_LINK:${flag/,/\$<COMMA>}" -DKokkos_COMPILE_LANGUAGE=CUDA -DKokkos_CUDA_ARCHITECTURES=90
expect 'was not built' -DKokkos_COMPILE_LANGUAGE=CUDA -DKokkos_CUDA_ARCHITECTURES=80
