#!/usr/bin/env bash
# Runs the programs as a user does. Usage: check.sh FOLDER-OF-PROGRAMS
# shellcheck source=tests/programs/expect.sh
source "$(dirname "$0")/expect.sh"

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

printf 'txn_id,timestamp,from,to,amount\n1,9,007,B b,5\n2,9,B b,c,5\n3,9,c,007,5\n4,9,c,d,1\n' > money.csv
printf 'a 1\nb 1\nc 2\nd 2\n' > labels.txt
expect 0 1 '*4 arcs*' cobble-mine count money.csv '0>1,1>2,2>0'
expect 0 0 '*' cobble-mine count four.csv wedge --induced
expect 0 2 '*' cobble-mine count four.csv 0-1,1-2,2-0,0:1,1:1 --labels labels.txt
expect 0 '"B b" c d' '*' bash -c "cobble-mine list money.csv '0>1,1>2' | grep d$"
expect 0 3 '*' bash -c 'cobble-mine list four.csv wedge --limit 3 | wc -l'
expect 0 '{"pattern":"0>1,2>0,1>2","matches":*"007"*]]}' '*' cobble-mine list money.csv directed-3-cycle --json
expect 0 '{"pattern":*"matches":\[]}' '*' cobble-mine list four.csv 5-clique --json
expect 0 $'1 4\n2 6\n3 4\n4 1' '*' cobble-mine cliques four.csv
expect 0 '{"cliques":\[{"k":3,"count":4}]}' '*' cobble-mine cliques four.csv 3 --json
expect 0 $'0-1,0-2 2\n0-1,0-2,1-2 1' '*' cobble-mine motifs money.csv 3
expect 0 $'0-1,0:1,1:1 2\n0-1,0:1,1:2 2\n0-1,0:2,1:2 2' '*' cobble-mine frequent four.csv --labels labels.txt --edges 1 --support 2
expect 0 '*automorphisms: 8*symmetry order*cost*' '' cobble-mine plan 4-cycle --portable
expect 0 '{"pattern":*"order":*' '*' cobble-mine plan house four.csv --json
expect 0 $'vertices 4\nedges 6\n*' '*' cobble-mine info four.csv
expect 0 '' '*ids were dropped*' cobble-mine convert four.csv four.meta.txt
expect 0 4 '*' cobble-mine count four.meta.txt triangle
expect 0 '%%MatrixMarket*' '*' cobble-mine convert four.csv - --to mtx
expect 0 '{"vertices":64,*' '*' bash -c 'cobble-mine generate --scale 6 --to metis | cobble-mine info - --format metis --json'
expect 1 '' '*has labels, but the graph has none*' cobble-mine list four.csv 0-1,0:1 --json
expect 1 '' '*cannot tell the format*' cobble-mine convert four.csv four.xyz
expect 2 '' '*K*' cobble-mine motifs four.csv 9
expect 2 '' '*--random*' cobble-mine motifs four.csv 3 --seed 2
expect 0 $'*\n0>1,2>0,1>2 1\n*' '*' cobble-mine motifs money.csv 3 --arcs
expect 0 '*' '*directions of arcs are ignored; add --arcs*' cobble-mine motifs money.csv 3 --directed
expect 1 '' '*3 or 4 vertices*' cobble-mine motifs money.csv 5 --arcs
expect 0 $'0-1,0-2 0 0.00 0.00 nan\n0-1,0-2,1-2 4 4.00 0.00 nan' '*' cobble-mine motifs four.csv 3 --random 5 --seed 7
expect 0 '*"count":4,"mean":4.0,"deviation":0.0,"z":null}]}' '*' cobble-mine motifs four.csv 3 --random 2 --json
expect 0 $'007 2 1 0 1\n"B b" 2 1 0 1\nc 3 0 2 1\nd 1 2 0 0' '*' cobble-mine orbits money.csv 3
expect 0 $'{"vertices":\[\n{"name":"a","orbits":\[3]},\n*]}]}' '*' cobble-mine orbits four.csv 2 --json
printf 'x y\ny z\n' > wedge.txt
printf '1 2\n3 4\n' > apart.txt
expect 0 12 '*v0 is x, v1 is y, v2 is z*' cobble-mine count four.csv --query wedge.txt
expect 0 24 '*' cobble-mine count four.csv --query wedge.txt --embeddings
expect 0 24 '*' bash -c 'cobble-mine list four.csv triangle --embeddings | sort -u | wc -l'
expect 0 'pattern: 0-1,1-2*' '*4 vertices*' cobble-mine plan four.csv --query wedge.txt
expect 1 '' "*no path joins '1' and '3'*" cobble-mine count four.csv --query apart.txt
expect 2 '' '*excludes*' cobble-mine count four.csv wedge --query wedge.txt

# The signal comes once the draft is there. A shell's background jobs ignore SIGINT, so it is SIGTERM.
cobble-mine generate large.txt --scale 16 2> /dev/null &
while kill -0 $! 2> /dev/null && ! compgen -G 'large.txt*' > /dev/null; do :; done
kill $! 2> /dev/null
wait $!
expect 1 '' '' compgen -G 'large.txt.*'
expect 2 '' '*support*' cobble-mine frequent four.csv --edges 2

expect 0 '*sum*yes*scan*yes*sort*yes*transpose*yes*matmul*yes*correlate*yes*stencil*yes*16 steps*yes*resample*yes*circles* 400000 *yes*triangles* 4 *yes*4-cliques* 1 *yes' '*' cobble-tour four.csv
expect 0 '{"device":*"call":"4-cliques"*"correct":true}]}' 'R-MAT: *' cobble-tour --json
expect 1 '' '*bad.txt:2: *' cobble-tour bad.txt
expect 0 '*0,"tile_col":2,"strongest":10.0}*1,"tile_col":1,"strongest":10.0}*1,"tile_col":2,"strongest":40.0}]}' '*' \
  cobble-own-kernel --json

# As Dijkstra's algorithm finds it.
expect 0 '*"from":552,"to":23,"length":148.0}]}' '*' cobble-paths --json

# As a k-d tree's search of all pairs finds it.
expect 0 '*bin_by_key"*"energy_per_particle":3.8313*BinSort"*"energy_per_particle":3.8313*' '*' cobble-particles --json

expect 0 '{"rungs":*"floats":1048576,"rung":"one global atomic"*"rung":"cobble::sum"*' '*' cobble-ladder --json --largest 20
expect 2 '' '*largest*' cobble-ladder --largest 3

exit $((failures > 0))
