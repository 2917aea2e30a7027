#!/usr/bin/env bash
# A compiler launcher for a release build. -O3 takes half as long again as -O1, and the host's hot loops ask for it anyway.
# shellcheck source=.ci/allocator.sh
source "$(dirname "$0")/allocator.sh"
case "$*" in
  *' -O0 '*) exec "$@" ;;
  *) exec "$@" -O1 ;;
esac
