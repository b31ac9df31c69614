// Tests the pass split_induction_variables, which splits a loop's varying counter into its start and a uniform part.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..split_induction_variables %t -k moving -w 8 -i x86-64-v3 -a 15 | FileCheck %s -check-prefix=MOVING

// A moving pointer becomes its start and a uniform counter.
// MOVING-NOT: phi ptr
// MOVING: %counter = phi i64
// MOVING: %[[AT:.+]] = getelementptr float, ptr addrspace(1) %{{.+}}, i64 %counter
// MOVING: load float, ptr addrspace(1) %[[AT]]
kernel void moving(global float *out, global const float *in, int n) {
    global const float *at = in + get_global_id(0);
    float sum = 0;
    for (int k = 0; k < n; k++, at += n) sum += *at;
    out[get_global_id(0)] = sum;
}
