// Tests the pass split_induction_variables, which splits a loop's varying counter into its start and a uniform part.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..split_induction_variables %t -k walks -w 8 -i x86-64-v3 -a 15 | FileCheck %s -check-prefix=WALKS

// A moving pointer becomes its start and a uniform counter.
// WALKS-NOT: phi ptr
// WALKS: %counter = phi i64
// WALKS: %[[AT:.+]] = getelementptr float, ptr addrspace(1) %{{.+}}, i64 %counter
// WALKS: load float, ptr addrspace(1) %[[AT]]
kernel void walks(global float *out, global const float *in, int n) {
    global const float *at = in + get_global_id(0);
    float sum = 0;
    for (int k = 0; k < n; k++, at += n) sum += *at;
    out[get_global_id(0)] = sum;
}
