// Tests the alias information on memory accesses, by which loads LLVM can then remove.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..optimise_loops %t -k buffers -a 4 | FileCheck %s -check-prefix=APART
// RUN: weftcl-compiler passes ..optimise_loops %t -k buffers -a 0 | FileCheck %s -check-prefix=SAME
// RUN: weftcl-compiler passes ..optimise_loops %t -k across -a 4 | FileCheck %s -check-prefix=ACROSS

// A stored value may be forwarded to a later load only under the assumption that the buffers do not overlap.
// APART-NOT: load
// APART: store i32 11,
// SAME: store i32 2,
// SAME-NEXT: load i32
kernel void buffers(global int *a, global int *b) {
    *a = 1;
    *b = 2;
    *a += 10;
}

// Not even `restrict` carries a value over a barrier.
// ACROSS: call {{.*}}barrier
// ACROSS: load i32
kernel void across(global int *restrict a, global int *restrict b) {
    a[get_global_id(0)] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    *b = a[get_global_id(0)];
}
