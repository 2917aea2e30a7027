# shellcheck shell=bash
# Moves to an empty folder, with the programs in $1 on the path.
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
