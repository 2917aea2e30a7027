#!/usr/bin/env bash
# Builds the fuzz target with clang and runs it. Usage: tests/fuzz/run.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/../.."
mkdir -p build/fuzz/corpus
kokkos=(-isystem /usr/include/trilinos -ltrilinos_kokkoscore) # Debian's.
"${CLANG:-clang++-19}" -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -D_GLIBCXX_ASSERTIONS -Iinclude "${kokkos[@]}" tests/fuzz/readers.cpp -o build/fuzz/readers
cd build/fuzz

# The first byte of each seed chooses its reader.
seeds=('p0-1,1>2,2:7' 'pdirected-4-cycle' 'm3\n4\n4 8 1 2\n2\n0\n0\n0\n' 'a\0\1\3\1\0\1' 'lid,label\n1,0\n2,5\n30,1\n'
  '\0# Nodes: 3 Edges: 2\n1 2\n2 3\n' '\0id,from,to\n1,"a ""b""",c\n2,c,=d\n' '\310from;to\nx;y\n' '\0\377\3761\0 \0002\0\n\0'
  '\0%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 .5\n3 1 2\n' '\0103 2 011\n1 2 9\n1 1 9 3 4\n1 2 4\n'
  '\0t # 1\nv 0 1\nv 1 2\ne 0 1 3\nt # -1\n' 'tfrom;to;at;x\n1;2;2022-09-01 10:00:01.5+02:00;1.234,5\n' 't1 2 3.5 1e9\n2 3 4 NA\n'
  '\0p edge 2 1\ne 1 2\n' '\0*Vertices 2\n1 "a"\n*Arcs\n1 2\n' '\0graph [ node [ id 1 label "&#9;" ] edge [ source 1 target 1 ] ]'
  'we1.value <= 0.9 * e0.value + 2' 'wtype == "x y"' 'wv0.country != v2.country' 'we2.at - e0.at < 7d' 'wat >= 2022-09-02' 'wrate > -1e5'
  '\016a pp b c\n' '\026,a,b\na,0,1\nb,1,0\n')
for i in "${!seeds[@]}"; do
  # shellcheck disable=SC2059 # The seeds hold escapes.
  printf "${seeds[i]//%/%%}" > "corpus/seed-$i"
done
./readers corpus -max_total_time="${1:-600}" -max_len=2048 -timeout=5 -malloc_limit_mb=256 -verbosity=0 -print_final_stats=1
