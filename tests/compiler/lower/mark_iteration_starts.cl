// Tests that a polling loop's first access is marked, even if another loop of the kernel has two entries. Without the
// mark, lanes would yield between counting themselves in and out, and the count would never be zero again.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..mark_iteration_starts %t -k k | FileCheck %s

// CHECK: atomicrmw add {{.*}} !weft-starts-iteration
kernel void k(volatile global uint *count, global uint *out, uint left) {
    switch (left % 2) {
        do {
        case 0: out[left] += 1;
        case 1: out[left] *= 3;
        } while (left--);
    }
    while (atomic_inc(count)) atomic_dec(count);
    atomic_dec(count);
}
