#!/bin/bash
# Installs a build in several ways, and runs the example on an installed copy.
# Usage: install.sh BUILD_FOLDER EXAMPLE
set -euxo pipefail
build=$1 example=$2
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# A package's staging folder must not show in the .icd file, and a system prefix registers the driver in /etc.
for prefix in /usr /usr/local /opt/weftcl; do
    DESTDIR=$scratch/stage cmake --install "$build" --prefix "$prefix"
    vendors=/etc/OpenCL/vendors
    [[ $prefix == /usr* ]] || vendors=$prefix$vendors
    [[ $(<"stage$vendors/weftcl.icd") == "$prefix/lib/libweftcl.so" ]]
    [[ -f stage$prefix/lib/libweftcl.so ]]
    rm -r stage
done

prefix='a relative prefix'
cmake --install "$build" --prefix "$prefix"
[[ $(<"$prefix/etc/OpenCL/vendors/weftcl.icd") == "$scratch/$prefix/lib/libweftcl.so" ]]

run_example() {
    env -i OCL_ICD_VENDORS="$scratch/$prefix/etc/OpenCL/vendors" XDG_CACHE_HOME="$(mktemp -d -p "$scratch")" \
        "$example" edges.png
}
run_example | tee output
grep -q '^Platform: *WeftCL$' output
[[ $(head -c 4 edges.png | tail -c 3) == PNG ]]

# If the example ran without one of these, the installed driver would be reaching back into the build.
for file in "$prefix"/lib/weftcl/{weftcl-compiler,builtins.lib}; do
    mv "$file" hidden
    if run_example; then exit 1; fi
    mv hidden "$file"
done

# gdb loads the script with the driver, once it is told to trust the prefix.
scripts=$scratch/$prefix/share/gdb/auto-load
OCL_ICD_VENDORS="$scratch/$prefix/etc/OpenCL/vendors" gdb -nx -batch -iex "add-auto-load-scripts-directory $scripts" \
    -iex "add-auto-load-safe-path $scripts" -ex 'set breakpoint pending on' -ex 'break clCreateContext' -ex run \
    -ex 'help weftcl' --args "$example" edges.png | tee output
grep -q '^weftcl items' output
