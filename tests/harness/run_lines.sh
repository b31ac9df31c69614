#!/bin/bash
# Runs a test file's "RUN:" lines as LLVM's lit does: %s is the file, %S its folder and %t a temporary path.
set -euo pipefail
file=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# shellcheck disable=SC2016 # The inner shell expands these, so paths may hold spaces.
commands=$(sed -nE 's#^\s*(;|//)+\s*RUN:\s*##p' "$file" | sed 's/%s/"$s"/g; s/%S/"$S"/g; s/%t/"$t"/g')
if [[ -z $commands ]]; then
    echo "$file has no RUN: line" >&2
    exit 1
fi
s=$file S=$(dirname "$file") t=$scratch/t bash -exo pipefail -c "$commands"
