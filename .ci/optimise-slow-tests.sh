#!/usr/bin/env bash
# A compiler launcher. Optimising takes longer than it saves, but for the folders whose tests run long.
case "$*" in
  *unity_graph* | *unity_reduce* | *unity_gemm* | *unity_model*) exec "$@" -O1 ;;
  *) exec "$@" ;;
esac
