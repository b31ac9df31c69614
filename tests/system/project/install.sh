#!/bin/bash
# Tests `cmake --install` with several prefixes, and runs the example on an installed copy, also under gdb.
# Usage: install.sh BUILD_FOLDER EXAMPLE
set -euxo pipefail
build=$1 example=$2
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The build's own manifest is the record of the user's install, and may belong to root.
mkdir script
sed -E 's|^ *file\(WRITE ".*/(\$\{CMAKE_INSTALL_MANIFEST\})"|file(WRITE "\1"|' "$build/cmake_install.cmake" \
    >script/cmake_install.cmake

# A package's staging folder must not show in the .icd file, and a system prefix registers the driver in /etc.
for prefix in /usr /usr/local /opt/weftcl; do
    DESTDIR=$scratch/stage cmake --install script --prefix "$prefix"
    vendors=/etc/OpenCL/vendors
    [[ $prefix == /usr* ]] || vendors=$prefix$vendors
    [[ $(<"stage$vendors/weftcl.icd") == "$prefix/lib/libweftcl.so" ]]
    [[ -f stage$prefix/lib/libweftcl.so ]]
    rm -r stage
done

prefix='a relative prefix'
cmake --install script --prefix "$prefix"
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
printf 'define hook-step\necho my own hook\\n\nend\n' >hooks
WEFTCL_DEBUG=1 OCL_ICD_VENDORS="$scratch/$prefix/etc/OpenCL/vendors" gdb -nx -batch -x hooks \
    -iex "add-auto-load-scripts-directory $scripts" -iex "add-auto-load-safe-path $scripts" \
    -ex 'set breakpoint pending on' -ex 'break sobel' -ex run -ex 'weftcl where' -ex step \
    --args "$example" edges.png | tee output
grep -q '^kernel sobel, group' output
grep -q '^my own hook' output

# The manifest names every file.
xargs -d '\n' rm <install_manifest.txt
[[ -z $(find "$prefix" ! -type d) ]]
