#!/usr/bin/env bash
# A compiler launcher. Optimising takes longer than it saves, but for the folders whose tests run long.
case "$*" in
  *unity_graph* | *unity_model* | *cobble-tests*unity_reduce* | *fiber-tests*unity_gemm*) exec "$@" -O1 ;;
  *) exec "$@" ;;
esac
