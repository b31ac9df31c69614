#!/bin/bash
# Empties the folder of sanitizer reports, or prints what is in it and fails if that is a report.
# Usage: reports.sh clear|check FOLDER
set -euo pipefail

if [[ $1 == clear ]]; then
    rm -rf "$2"
    mkdir "$2"
else
    # A refused allocation leaves only a warning.
    ! grep -rlZE 'ERROR: |FATAL: |fatal error|runtime error: |WARNING: ThreadSanitizer|CHECK failed' "$2" | xargs -0r cat | grep ''
fi
