#!/usr/bin/env bash
# Runs the programs as a user does. Usage: check.sh FOLDER-OF-PROGRAMS
set -uo pipefail
PATH=$(cd "$1" && pwd):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
failures=0

# expect STATUS STDOUT-PATTERN STDERR-PATTERN COMMAND...
expect() {
  local out status
  out=$("${@:4}" 2> err)
  status=$?
  # shellcheck disable=SC2053 # The expectations are patterns.
  [[ $status == "$1" && $out == $2 && $(< err) == $3 ]] && return
  printf 'FAILED: %s\nstatus %s, output:\n%s\nerrors:\n%s\n' "${*:4}" "$status" "$out" "$(< err)"
  failures=$((failures + 1))
}

printf 'from,to\na,b\na,c\na,d\nb,c\nb,d\nc,d\nd,c\nd,d\n' > four.csv
printf '1 2\n2 x\n2 3\n' > bad.txt

expect 0 4 '*4 vertices, 6 edges; dropped 1 self-loops and 1 repeats*' cobble-mine count four.csv triangle
expect 0 1 '*' cobble-mine count - 4-clique --portable < four.csv
expect 0 '{"pattern":"0-1,0-2,1-2","count":4}' '*' cobble-mine count four.csv 0-1,1-2,2-0 --json
expect 0 4 '*cobble::graph::count ran cobble::graph::*' env COBBLE_TRACE=1 cobble-mine count four.csv triangle
expect 0 '*Usage*' '' cobble-mine --help
expect 1 '' "*cannot open 'missing.txt'*" cobble-mine count missing.txt triangle
expect 1 '' '*bad.txt:2: *' cobble-mine count bad.txt triangle
expect 1 '' '*is no pattern*' cobble-mine count four.csv blob
expect 2 '' '*PATTERN*' cobble-mine count four.csv
expect 2 '' '*' cobble-mine

expect 0 '*sum*yes*transpose*yes*matmul*yes*triangles* 4 *yes*4-cliques* 1 *yes' '*' cobble-tour four.csv
expect 0 '{"device":*"call":"4-cliques"*"correct":true}]}' 'R-MAT: *' cobble-tour --json
expect 1 '' '*bad.txt:2: *' cobble-tour bad.txt
expect 0 '*0,"tile_col":2,"strongest":10.0}*1,"tile_col":1,"strongest":10.0}*1,"tile_col":2,"strongest":40.0}]}' '*' \
  cobble-own-kernel --json

expect 0 '{"rungs":*"floats":1048576,"rung":"one global atomic"*"rung":"cobble::sum"*' '*' cobble-ladder --json --largest 20
expect 2 '' '*largest*' cobble-ladder --largest 3

exit $((failures > 0))
