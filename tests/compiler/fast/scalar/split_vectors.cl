// Tests the pass split_vectors, which splits arithmetic on OpenCL vectors into components unless it is element-wise.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..split_vectors %t -k whole | FileCheck %s -check-prefix=WHOLE
// RUN: weftcl-compiler passes ..split_vectors %t -k swizzled | FileCheck %s -check-prefix=SWIZZLED

// WHOLE: fmul <4 x float>
kernel void whole(global float4 *v) { v[get_global_id(0)] *= v[get_global_id(0)]; }

// Arithmetic is split, and accesses are not.
// SWIZZLED: load <4 x float>
// SWIZZLED-NOT: {{fmul <|shufflevector}}
// SWIZZLED: fmul float
// SWIZZLED: store <4 x float>
kernel void swizzled(global float4 *v) { v[get_global_id(0)] *= v[get_global_id(0)].yzwx; }
