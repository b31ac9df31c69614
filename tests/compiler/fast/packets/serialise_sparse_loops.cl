// Tests the pass serialise_sparse_loops, which gives a loop that few lanes reach a scalar copy.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..serialise_sparse_loops %t -k leader -g 64 | FileCheck %s -check-prefix=LEADER
// RUN: weftcl-compiler passes ..serialise_sparse_loops %t -k most -g 64 | FileCheck %s -check-prefix=MOST

// LEADER-LABEL: define {{.*}} @item(
// LEADER-NOT: load float
// LEADER: call {{.*}} @scalar_loop(
// LEADER-NOT: load float
// LEADER-LABEL: define internal {{.*}} @scalar_loop(
// LEADER: load float
kernel void leader(global float *out, global const float *in, int n) {
    int i = get_global_id(0);
    if (i % 32) return;
    float sum = 0;
    for (int j = 0; j < n; j++) sum += in[i * n + j];
    out[i] = sum;
}

// MOST-NOT: scalar_loop
kernel void most(global float *out, global const float *in, int n) {
    int i = get_global_id(0);
    if (i % 32 == 0) return;
    float sum = 0;
    for (int j = 0; j < n; j++) sum += in[i * n + j];
    out[i] = sum;
}
