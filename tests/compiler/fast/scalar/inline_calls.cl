// Tests which calls the pass inline_calls leaves, and which it merges.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..inline_calls %t -k many | FileCheck %s -check-prefix=MANY
// RUN: weftcl-compiler passes ..inline_calls %t -k once | FileCheck %s -check-prefix=NONE
// RUN: weftcl-compiler passes ..inline_calls %t -k with_ids | FileCheck %s -check-prefix=NONE
// RUN: weftcl-compiler passes ..inline_calls %t -k both | FileCheck %s -check-prefix=BOTH

#define FOUR(statement) statement statement statement statement
#define SCRAMBLE FOUR(FOUR(FOUR(x = x * 5 ^ x >> 3;)))

__attribute__((noinline)) uint scramble(uint x) { SCRAMBLE return x; }

__attribute__((noinline)) uint scramble_with_id(uint x) { SCRAMBLE return x + get_local_id(0); }

// MANY-COUNT-4: call {{.*}}@scramble.own(
kernel void many(global uint *a) { FOUR(a[get_global_id(0)] = scramble(a[get_global_id(0)]);) }

// NONE-NOT: @scramble
kernel void once(global uint *a) { a[get_global_id(0)] = scramble(a[get_global_id(0)]); }
kernel void with_ids(global uint *a) { FOUR(a[get_global_id(0)] = scramble_with_id(a[get_global_id(0)]);) }

// BOTH: call {{.*}}packed_large_angle
// BOTH-NOT: call {{.*}}packed_large_angle
kernel void both(global float *a, float k) {
    float x = a[get_global_id(0)];
    a[get_global_id(0)] = sin(k * x) + cos(k * x);
}
