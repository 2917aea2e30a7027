#!/usr/bin/env bash
# A linker must find nothing to merge between the vector kernels of two instruction sets. Usage: check.sh OBJECT OBJECT
set -euo pipefail

kernels() { nm --defined-only --just-symbols "$1" | grep -E 'HostGemm|HostThinGemm|ThinProduct|MicroKernel|HostFilter|_simd' | sort; }
first=$(kernels "$1")
second=$(kernels "$2")
! comm -12 <(echo "$first") <(echo "$second") | grep .
