# shellcheck shell=bash
# Compilers run about a tenth faster with jemalloc on huge pages. Tests must not have it, since sanitizers bring their own.
export LD_PRELOAD=libjemalloc.so.2 MALLOC_CONF=thp:always
