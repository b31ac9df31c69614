#!/bin/bash
# Empties the folder of sanitizer reports, or prints what is in it and fails if that is a report.
# Usage: reports.sh clear|check FOLDER
set -euo pipefail

if [[ $1 == clear ]]; then
    rm -rf "$2"
    mkdir "$2"
    exit
fi
# A refused allocation leaves only a warning.
signs='ERROR: |FATAL: |fatal error|runtime error: |WARNING: ThreadSanitizer|CHECK failed'
mapfile -t reports < <(grep -rlE "$signs" "$2")
((${#reports[@]})) || exit 0
cat "${reports[@]}"
exit 1
