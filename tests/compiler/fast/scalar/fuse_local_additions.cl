// Tests the pass fuse_local_additions: which compare-and-swaps become an atomic addition, and lose their retries.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..optimise_loops %t -k unrolled | FileCheck %s -check-prefix=FUSED
// RUN: weftcl-compiler passes ..optimise_loops %t -k doubles | FileCheck %s -check-prefix=KEPT
// RUN: weftcl-compiler passes ..optimise_loops %t -k overwrites | FileCheck %s -check-prefix=KEPT
// RUN: weftcl-compiler passes ..optimise_loops %t -k adds_itself | FileCheck %s -check-prefix=KEPT
// RUN: weftcl-compiler show portable %s -b -DLOCK_STEP > %t
// RUN: weftcl-compiler passes ..optimise_loops %t -k in_lock_step | FileCheck %s -check-prefix=KEPT

// FUSED-NOT: cmpxchg
// FUSED: atomicrmw fadd ptr addrspace(3)
// FUSED-NOT: cmpxchg

// KEPT-NOT: atomicrmw
// KEPT: cmpxchg

#define TRY(old, sum) atomic_cmpxchg((local uint *)cell, as_uint(old), as_uint(sum))

kernel void unrolled(local float *cell, float x) {
    float old = *cell;
    uint seen = TRY(old, old + x);
    if (seen == as_uint(old)) return;
    do old = as_float(seen);
    while ((seen = TRY(old, old + x)) != as_uint(old));
}

kernel void doubles(local float *cell) {
    float old = *cell;
    TRY(old, old + old);
}

kernel void overwrites(local float *cell, local float *maybe_same, float x) {
    float old = *cell;
    *maybe_same = x;
    TRY(old, old + x);
}

kernel void adds_itself(local float *cell, float x) {
    float old = *cell;
    TRY(old, old + fmin(old, x));
}

#ifdef LOCK_STEP
kernel void in_lock_step(volatile local float *cell, float x) {
    float old = *cell;
    TRY(old, old + x);
}
#endif
