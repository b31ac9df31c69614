#!/bin/bash
# Tests tools/check-includes on small made-up trees: which parts may use which, the order of the rooms inside a part,
# cycles of includes, and files that lie in no room.
set -euo pipefail
check=$(realpath "$(dirname "$0")/../../tools/check-includes")
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

# judge FILE[:HEADER]...   checks a tree of those files, in which each FILE includes its HEADER
judge() {
    find "$tree" -mindepth 1 -delete
    local entry file status=0
    for entry; do
        file=$tree/${entry%:*}
        mkdir -p "${file%/*}"
        touch "$file"
        [[ $entry != *:* ]] || echo "#include \"${entry#*:}\"" >>"$file"
    done
    "$check" "$tree" 2>&1 || status=$?
    echo "status $status"
}

# expect PATTERN FILE[:HEADER]...
expect() {
    local verdict
    verdict=$(judge "${@:2}")
    [[ $verdict =~ ^$1$ ]] && return
    printf 'For %s, expected\n%s\nbut got\n%s\n' "${*:2}" "$1" "$verdict" >&2
    exit 1
}

accepted() { expect 'status 0' "$@"; }
# refused PATTERN FILE[:HEADER]...   with a pattern for all that the tool prints
refused() { expect "$1"$'\nstatus 1' "${@:2}"; }
forbidden() { refused "${1%:*} may not include ${1#*:}" "$1"; }

# A part may use only the parts below it.
accepted icd/queue/a.c:runtime/schedule/b.h runtime/object/a.c:contracts/b.h compiler/ir/a.c:contracts/b.h
accepted builtins/pack/a.c:compiler/job/b.h
forbidden builtins/maths/a.cl:compiler/job/b.h
forbidden builtins/pack/a.c:runtime/schedule/b.h
forbidden runtime/program/a.c:icd/common/b.h
forbidden runtime/program/a.c:compiler/job/b.h
forbidden device/launch/a.c:runtime/schedule/b.h
forbidden device/launch/a.c:device/../runtime/schedule/b.h
forbidden compiler/main/a.c:device/threads/b.h
forbidden compiler/bridge/a.cpp:runtime/object/b.h
forbidden support/a.c:contracts/b.h

# The exception that one file has does not extend to its neighbours.
accepted contracts/compiler_protocol.c:support/b.h
forbidden contracts/a.h:support/b.h

# Inside a part, a room may use itself and the rooms below it.
accepted runtime/schedule/a.c:runtime/schedule/b.h runtime/schedule/a.c:runtime/object/b.h
forbidden runtime/object/a.c:runtime/schedule/b.h
accepted compiler/fast/regions/a.c:compiler/fast/widen/b.h compiler/front/a.c:compiler/front/spirv/b.h
forbidden compiler/fast/widen/a.c:compiler/fast/regions/b.h
forbidden compiler/front/spirv/a.c:compiler/front/b.h

# Includes form no cycle. A source file and its header count as one module.
room=runtime/schedule
accepted $room/a.c:$room/a.h $room/a.c:$room/b.h $room/a.c:$room/c.h $room/b.h:$room/c.h
refused "these include one another: $room/. <- $room/. <- $room/." $room/a.h:$room/b.h $room/b.h:$room/a.h
refused "these include one another: ($room/. <- ){3}$room/." $room/a.c:$room/b.h $room/b.c:$room/c.h $room/c.c:$room/a.h

# Every file lies in a room, whether or not it includes anything.
for file in runtime/a.c runtime/unknown/a.h runtime/schedule/nested/a.c compiler/fast/a.c; do
    refused "$file lies in no room" $file
done
forbidden runtime/schedule/a.c:runtime/unknown/b.h
forbidden runtime/schedule/a.c:b.h
