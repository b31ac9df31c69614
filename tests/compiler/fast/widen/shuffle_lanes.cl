// Tests the vector code for a sub-group shuffle.
// RUN: weftcl-compiler show ir %s -i x86-64-v3 -g 64,1,1 | FileCheck %s

// A shuffle among two registers' worth of lanes is four permutations, and never goes lane by lane.
// CHECK-COUNT-4: call <8 x i32> @llvm.x86.avx2.permd
// CHECK-NOT: extractelement
__attribute__((intel_reqd_sub_group_size(16))) kernel void k(global float *values, global uint *sources) {
    size_t i = get_global_id(0);
    values[i] = sub_group_shuffle(values[i], sources[i]);
}
