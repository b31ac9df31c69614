// Tests the -O options: the last one counts, but none undoes -cl-opt-disable.
// RUN: weftcl-compiler show portable %s -b '-O0 -O2' | FileCheck %s -implicit-check-not=weft-opt-disable
// RUN: weftcl-compiler show portable %s -b '-O3 -O0' | FileCheck %s -check-prefixes=CHECK,OFF
// RUN: weftcl-compiler show portable %s -b '-cl-opt-disable -O2' | FileCheck %s -check-prefixes=CHECK,OFF
// RUN: weftcl-compiler show portable %s -b '-O0 -cl-opt-disable -O1' | FileCheck %s -check-prefixes=CHECK,OFF

// CHECK: define {{.*}} @k(
// OFF: weft-opt-disable
kernel void k(global int *out) { *out = 1; }
