// Tests that a loop's sums in double precision stay in registers, if half the native width allows that.
// RUN: weftcl-compiler show report %s -i x86-64-v3 -a 15 -b "-DT=double -DSUMS=16" | FileCheck %s -check-prefix=HALF
// RUN: weftcl-compiler show report %s -i x86-64-v3 -a 15 -b "-DT=double -DSUMS=6" | FileCheck %s -check-prefix=NATIVE
// RUN: weftcl-compiler show report %s -i x86-64-v3 -a 15 -b "-DT=float -DSUMS=16" | FileCheck %s -check-prefix=NATIVE

// HALF: width 4 along x
// NATIVE: width 8 along x
kernel void k(global T *out, global const T *in, int n) {
    T sums[SUMS] = {0};
    for (int j = 0; j < n; j++)
#pragma unroll
        for (int s = 0; s < SUMS; s++) sums[s] += in[j * n + get_global_id(0)] * in[j + s];
#pragma unroll
    for (int s = 0; s < SUMS; s++) out[s * n + get_global_id(0)] = sums[s];
}
