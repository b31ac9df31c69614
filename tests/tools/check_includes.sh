#!/bin/bash
# tools/check-includes accepts includes that go the right way, and no others.
set -euo pipefail
check=$(realpath "$(dirname "$0")/../../tools/check-includes")
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

while read -r folder header want; do
    mkdir -p "$tree/$folder"
    echo "#include \"$header\"" >"$tree/$folder/file.c"
    got=refused
    if "$check" "$tree"; then got=accepted; fi
    if [[ $got != "$want" ]]; then
        echo "$header in $folder/ was $got" >&2
        exit 1
    fi
    rm -r "${tree:?}/$folder"
done <<'END'
icd runtime/schedule/event.h accepted
runtime contracts/compiler_protocol.h accepted
compiler contracts/kernel_abi.h accepted
builtins/pack compiler/job/job.h accepted
builtins compiler/job/job.h refused
builtins/pack runtime/schedule/event.h refused
runtime icd/common/info.h refused
runtime compiler/job/job.h refused
device runtime/schedule/event.h refused
device device/../runtime/schedule/event.h refused
compiler device/threads/pool.h refused
END
