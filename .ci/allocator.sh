# shellcheck shell=bash
# Compilers run about a tenth faster with jemalloc. Tests must not have it, since sanitizers bring their own.
export LD_PRELOAD=libjemalloc.so.2
