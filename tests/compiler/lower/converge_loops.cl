// Tests the pass converge_loops, which keeps a sub-group function inside the loop in which the source wrote it.
// RUN: weftcl-compiler show portable %s -b -cl-std=CL3.0 > %t
// RUN: weftcl-compiler passes ..normalise %t -k leaves | FileCheck %s -check-prefix=LEAVES
// RUN: weftcl-compiler passes ..normalise %t -k counted | FileCheck %s -check-prefix=COUNTED

// After optimisation the reduction still comes before the end of the round, and so is in the cycle.
// LEAVES: call void @__weft_reconverge()
// LEAVES: call {{.*}} @__weft_reduce_uint(
// LEAVES: call void @__weft_reconverge()
// LEAVES: br i1
kernel void leaves(global uint *out) {
    for (;;)
        if (out[get_global_id(0)]++) {
            *out = sub_group_non_uniform_reduce_add(1);
            break;
        }
}

// A counted loop can still be unrolled.
// COUNTED-COUNT-4: call {{.*}} @__weft_shuffle_uint(
// COUNTED-NOT: br i1
kernel void counted(global uint *out) {
    uint x = out[get_global_id(0)];
#pragma unroll
    for (uint i = 1; i < 16; i *= 2) x += sub_group_shuffle_xor(x, i);
    out[get_global_id(0)] = x;
}
