#!/usr/bin/env bash
# Runs the simulations as a user does. Each checks its own physics. Usage: simulations.sh FOLDER-OF-PROGRAMS MPIEXEC FLAG
# shellcheck source=tests/programs/expect.sh
source "$(dirname "$0")/expect.sh"
export OMP_NUM_THREADS=1 OMP_PROC_BIND=false

for name in wave vortex poisson; do
  expect 0 '*"ranks":1,*"share_of_ceiling":*' '*' "cobble-$name" alone.png --size 41 --json
  expect 0 '*"ranks":4,*' '*' "$2" "$3" 4 "cobble-$name" shared.png --size 41 --json
  # The solver's sums depend on the blocks.
  [[ $name == poisson ]] || expect 0 '' '' cmp alone.png shared.png
done

expect 1 '*' '*the relative_residual is above*' cobble-poisson early.png --size 32 --steps 3
expect 1 '' "*cannot write 'nowhere/wave.png'*" "$2" "$3" 2 cobble-wave nowhere/wave.png --size 32 --steps 1
expect 2 '' '*--size*' cobble-wave wave.png --size 0

exit $((failures > 0))
