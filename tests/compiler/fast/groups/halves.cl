// Tests the x86 instructions that the fast path emits for arithmetic on halves and for conversions to and from them.
// RUN: weftcl-compiler show assembly %s -k product -i x86-64-v3 -a 15 | FileCheck %s -check-prefix=PRODUCT
// RUN: weftcl-compiler show assembly %s -k stored -i x86-64-v3 -a 15 | FileCheck %s -check-prefix=STORED
// RUN: weftcl-compiler show assembly %s -k mixed -i x86-64 -a 15 | FileCheck %s -check-prefix=MIXED -implicit-check-not=call
// RUN: weftcl-compiler show assembly %s -k mixed -i x86-64-v3 -a 15 | FileCheck %s -check-prefix=MIXED -implicit-check-not=call
// RUN: weftcl-compiler show assembly %s -k mixed -i x86-64-v4 -a 15 | FileCheck %s -check-prefix=MIXED -implicit-check-not=call
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// A running sum is rounded to half at each step, but stays in a vector of floats.
// PRODUCT: vfmadd{{.*}}%ymm
// PRODUCT-NOT: vinsert
// PRODUCT: j{{[a-z]+}} .LBB
kernel void product(global half *c, global const half *a, global const half *b, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    half sum = 0;
    for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

// STORED: vcvtph2ps {{.*}}), %ymm
// STORED: vcvtps2ph $4, %ymm
kernel void stored(global half *halves) {
    vstore_half(vload_half(get_global_id(0), halves) * 3.1f, get_global_id(0), halves);
}

// The conversions are vector instructions, with no call for each lane.
// MIXED: mulpd
kernel void mixed(global half *halves, global const long *integers, half limit) {
    size_t i = get_global_id(0);
    half x = halves[i] * 0.1, y = integers[i];
    halves[i] = x > limit ? -sqrt(fmax(x, y)) : copysign(fma(x, y, limit), x) + convert_half_rtz((int)x * 0.3f);
}
