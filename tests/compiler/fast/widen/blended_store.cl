// Tests the alias information of a masked store that is emitted as a load, a blend and a whole store.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..widen_regions %t -k k -w 8 -i x86-64-v3 -g 8 | FileCheck %s

// The store to `few` writes back bytes of `next`, so nothing may tell LLVM that the two are apart.
// CHECK: %[[OLD:.+]] = load volatile <8 x i32>, ptr addrspace(3) %[[PLACE:.+]], align 4{{$}}
// CHECK: %[[NEW:.+]] = select <8 x i1> {{.*}}, <8 x i32> %[[OLD]]
// CHECK: store <8 x i32> %[[NEW]], ptr addrspace(3) %[[PLACE]], align 4{{$}}
kernel void k(global int *out, int n) {
    local int few[4], next[8];
    int l = get_local_id(0);
    next[l] = l;
    if (l < 4) few[l] = n;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = few[l / 2] + next[7 - l];
}
