#!/usr/bin/env bash
# A skipped case is reported as skipped, and hides no failure. Usage: statuses.sh TEST-PROGRAM
"$1" '[skipping]' > /dev/null
skipped=$?
"$1" '[skipping],[failing]' > /dev/null
failed=$?
echo "The statuses are $skipped and $failed"
((skipped == 77 && failed == 1))
