#!/bin/bash
# Checks that ranks which mpirun has bound keep to their own cores and share one cache.
# Usage: mpi.sh EXAMPLE CONTAINERS_TEST
set -euo pipefail
example=$1 containers_test=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export WEFTCL_CACHE_DIR=$scratch/cache WEFTCL_TRACE=$scratch/trace.json
ranks=$(($(nproc) > 1 ? 2 : 1))

expect() {
    [[ $2 == "$3" ]] && return
    echo "$1: '$2', not '$3'" >&2
    exit 1
}

# Each rank gets one hardware thread, and nothing leaves this machine.
run_ranks() {
    OMPI_MCA_oob_tcp_if_include=lo mpirun --allow-run-as-root --use-hwthread-cpus --bind-to hwthread --mca plm_rsh_agent false \
        --mca pml ob1 --mca btl self,vader --mca btl_vader_single_copy_mechanism none -n "$@"
}

count_spans() { grep -c "\"cat\":\"$1\"" "$WEFTCL_TRACE" || true; }

output=$(run_ranks "$ranks" "$example")
expect "Ranks with one compute unit" "$(grep -c 'WeftCL, compute units: 1$' <<<"$output")" "$ranks"
expect "The result" "$(grep Pi <<<"$output")" "Pi is 3.141592653590"
expect "Entries in the cache" "$(find "$WEFTCL_CACHE_DIR" -type f -not -name weftcl-usage | wc -l)" 2

run_ranks "$ranks" "$example"
expect "Builds in the second run" "$(count_spans build)" 0
expect "Entries after it" "$(find "$WEFTCL_CACHE_DIR" -type f -not -name weftcl-usage | wc -l)" 2
(($(count_spans "cache hit") >= 2))

output=$(run_ranks "$ranks" "$containers_test" --own-process the_workers_and_the_compiler_keep_to_the_mask)
expect "Different cores" "$(grep '^The first core is' <<<"$output" | sort -u | wc -l)" "$ranks"
