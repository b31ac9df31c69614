// Tests the pass combine_accesses, which joins a work-item's accesses to neighbouring addresses into one.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..combine_accesses %t -k pixels -w 8 -a 15 | FileCheck %s -check-prefix=PIXELS
// RUN: weftcl-compiler passes ..combine_accesses %t -k stored -w 8 -a 15 | FileCheck %s -check-prefix=STORED
// RUN: weftcl-compiler passes ..combine_accesses %t -k aliased -w 8 -a 0 | FileCheck %s -check-prefix=ALIASED
// RUN: weftcl-compiler passes ..combine_accesses %t -k rows -w 8 -a 15 | FileCheck %s -check-prefix=ROWS
// RUN: weftcl-compiler passes ..combine_accesses %t -k in_place -w 8 -a 15 | FileCheck %s -check-prefix=PLACE

// PIXELS: load <3 x i8>
// PIXELS-NOT: load
kernel void pixels(global uchar *out, global const uchar *in) {
    size_t id = get_global_id(0);
    out[id] = in[3 * id] + in[3 * id + 1] + in[3 * id + 2];
}

// STORED-NOT: store i8
// STORED: store <2 x i8>
// STORED-NOT: store
kernel void stored(global uchar *out) {
    size_t id = get_global_id(0);
    out[2 * id] = id;
    out[2 * id + 1] = id >> 8;
}

// The store between the loads may change what the second one reads.
// ALIASED-NOT: load <
// ALIASED: load i8
// ALIASED: store i8
// ALIASED: load i8
kernel void aliased(global uchar *out, global uchar *in) {
    size_t id = get_global_id(0);
    out[id] = in[2 * id];
    out[id] += in[2 * id + 1];
}

// A loop along a row is unrolled first, so that it has neighbouring loads to combine.
// ROWS: load <8 x float>
kernel void rows(global float *out, global const float *in, int n) {
    float sum = 0;
    for (int k = 0; k < n; k++) sum += in[get_global_id(0) * n + k];
    out[get_global_id(0)] = sum;
}

// Loads and stores of one array pass each other where their constant distance shows that they do not overlap.
// PLACE: load <8 x float>
// PLACE: store <8 x float>
kernel void in_place(global float *a, int n) {
    for (int k = n - 1; k > 0; k--) a[get_global_id(0) * n + k] *= 3;
}
