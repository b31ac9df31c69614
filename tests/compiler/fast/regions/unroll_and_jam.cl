// Tests the pass unroll_and_jam, which runs several rows of work-items through one loop so that they share its loads.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..unroll_and_jam %t -k product -w 8 -i x86-64-v3 -a 15 | FileCheck %s -check-prefix=PRODUCT
// RUN: weftcl-compiler passes ..unroll_and_jam %t -k ragged -w 8 -i x86-64-v3 -a 15 | FileCheck %s -check-prefix=RAGGED

// Four rows share each element of `b`, unless they disagree about the bounds check.
// PRODUCT-LABEL: define void @rows(
// PRODUCT: br i1 %{{.+}}, label %refusal
// PRODUCT-COUNT-4: load float
// PRODUCT: %[[SHARED:.+]] = load float
// PRODUCT-COUNT-4: @llvm.fma.f32(float %{{.+}}, float %[[SHARED]],
// PRODUCT-COUNT-4: store float
kernel void product(global float *c, global const float *a, global const float *b, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    if (y >= n) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

// Rows whose loops differ in length cannot run in step.
// RAGGED-NOT: @rows(
// RAGGED: define void @region(
// RAGGED-NOT: @rows(
kernel void ragged(global float *c, global const int *lengths, global const float *b, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < lengths[y]; k++) sum += b[k * n + x];
    c[y * n + x] = sum;
}
