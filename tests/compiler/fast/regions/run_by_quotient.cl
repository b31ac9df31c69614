// Tests the pass run_by_quotient, for kernels that divide their id by a uniform number.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..run_by_quotient %t -k flat -w 8 -i x86-64-v3 -a 15 | FileCheck %s -check-prefix=FLAT
// RUN: weftcl-compiler passes ..run_by_quotient %t -k rows_of_12 -w 8 -i x86-64-v3 -a 15 | FileCheck %s -check-prefix=LONG
// RUN: weftcl-compiler passes ..run_by_quotient %t -k rows_of_12 -w 16 -i x86-64-v3 -a 15 | FileCheck %s -check-prefix=SHORT

// The body runs once for each quotient in the packet, masked to the lanes that have that quotient.
// FLAT: %[[QUOTIENT:.+]] = udiv i32
// FLAT: {{^}}row:
// FLAT: %[[FIRST:.+]] = call i32 @__weft_shuffle_uint(i32 %[[QUOTIENT]],
// FLAT: %[[IS_DUE:.+]] = icmp eq i32 %[[QUOTIENT]], %[[FIRST]]
// FLAT: {{^}}row.done:
// FLAT-NEXT: br i1 %[[IS_DUE]], label %{{.+}}, label %row{{$}}
kernel void flat(global float *out, global const float *in, uint n) {
    uint id = get_global_id(0);
    float sum = 0;
    for (uint k = 0; k < n; k++) sum += in[id / n * n + k] * in[k * n + id % n];
    out[id] = sum;
}

// Where a row is shorter than a packet, every packet would have to run several times.
// LONG: {{^}}row:
// SHORT-NOT: {{^}}row:
kernel void rows_of_12(global float *out, global const float *in, uint n) {
    uint id = get_global_id(0);
    float sum = 0;
    for (uint k = 0; k < n; k++) sum += in[id / 12 * n + k] * in[k * n + id % 12];
    out[id] = sum;
}
