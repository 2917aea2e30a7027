#!/usr/bin/env bash
# A launcher for clang. Optimising takes longer than it saves, but for the folders whose tests run long. Even for most
# of those, the code generator of -O0 is good enough.
# shellcheck source=.ci/allocator.sh
source "$(dirname "$0")/allocator.sh"
case "$*" in
  *fiber-tests*unity_graph*) exec "$@" -O1 ;;
  *fiber-tests*unity_gemm* | *cobble-tests*unity_graph* | *cobble-tests*unity_reduce* | *unity_model*)
    exec "$@" -O1 -mllvm -fast-isel -mllvm -optimize-regalloc=false -mllvm -regalloc=fast
    ;;
  *) exec "$@" ;;
esac
