// Tests the pass settle_float_arithmetic, after which nothing is left that LLVM may round in more than one way.
// RUN: weftcl-compiler show portable %s -b -cl-fast-relaxed-math > %t
// RUN: weftcl-compiler passes ..settle_float_arithmetic %t -i x86-64-v3 | FileCheck %s -check-prefixes=BOTH,FUSED
// RUN: weftcl-compiler passes ..settle_float_arithmetic %t -i x86-64-v2 | FileCheck %s -check-prefixes=BOTH,APART

// BOTH-LABEL: define {{.*}} @item(
// FUSED: fneg
// FUSED: call float @llvm.fma.f32(
// APART: fmul {{(nnan ninf )?}}float
// APART: {{fsub|fadd}} {{(nnan ninf )?}}float
// BOTH: fdiv nnan ninf float
kernel void k(global float *a, global float *b, global float *c) {
    size_t i = get_global_id(0);
    float product = a[i] * b[i];
    a[i] = (product - c[i]) / c[i + 1];
}
