// Tests which loops get a yield point, at which a work-item that may be waiting for another lets the others run.
// RUN: weftcl-compiler show report %s -v -b -cl-std=CL3.0 -i x86-64-v3 -a 15 -g 64 | FileCheck %s
// RUN: weftcl-compiler show portable %s -b -cl-std=CL3.0 > %t
// RUN: weftcl-compiler passes ..serialise_retry_loops %t -k retries | FileCheck %s -check-prefix=RETRIES
// RUN: weftcl-compiler passes ..serialise_retry_loops %t -k reads_first | FileCheck %s -check-prefix=FIRST
// RUN: weftcl-compiler passes ..add_yield_points %t -k polls_by_retrying | FileCheck %s -check-prefix=OUTER

// The loop's exit does not depend on any atomic, so it needs no yield point.
// CHECK: counted: width {{.*}} regions 1{{$}}
kernel void counted(global uint *bins, uint n) {
    for (uint i = 0; i < n; i++)
        if (atomic_inc(bins + i) == 0) bins[n + i] = get_global_id(0);
}

// CHECK: stop_flag: width {{.*}} may yield
kernel void stop_flag(volatile global uint *stop, global uint *out, uint n) {
    for (uint i = 0; i < n && !*stop; i++) out[get_global_id(0)] += i;
}

// The poll decides only whether the exit's own test is reached.
// CHECK: by_control: width {{.*}} may yield
kernel void by_control(volatile global uint *flag, global uint *out, uint n) {
    for (uint i = 0;; i++)
        if (*flag && (out[i] = 1, i > n)) break;
}

// A lock-free loop waits for nobody. Each lane runs it by itself, in a scalar copy.
// CHECK: retries: width {{.*}} regions 1{{$}}
// RETRIES: call { i32{{.*}} } @retry_alone(
// RETRIES-NOT: cmpxchg
// RETRIES: define internal {{.*}} @retry_alone(
// RETRIES: cmpxchg
kernel void retries(volatile global uint *sum) {
    uint old;
    do old = *sum;
    while (atomic_cmpxchg(sum, old, as_uint(as_float(old) + get_global_id(0))) != old);
}

// The first read moves into the copy, where it sees what the lanes before have added.
// CHECK: reads_first: width {{.*}} regions 1{{$}}
// FIRST-NOT: load volatile
// FIRST: define internal {{.*}} @retry_alone(
// FIRST-NEXT: load volatile
kernel void reads_first(volatile global uint *bins, global const uint *keys) {
    volatile global uint *bin = bins + keys[get_global_id(0)];
    for (uint old = *bin, seen; (seen = atomic_cmpxchg(bin, old, 3 * old + 1)) != old;) old = seen;
}

// CHECK: in_pieces: width {{.*}} regions 1{{$}}
kernel void in_pieces(volatile global float2 *pair) {
    float2 old, seen = *pair;
    do {
        old = seen;
        float2 sum = {old.x + 1, old.y + old.x};
        seen = as_float2(atom_cmpxchg((volatile global ulong *)pair, as_ulong(old), as_ulong(sum)));
    } while (as_ulong(seen) != as_ulong(old));
}

// One loop over the lanes runs both copies.
// CHECK: two_sums: width {{.*}} lane by lane 1; regions 1{{$}}
kernel void two_sums(volatile global uint *sums, global const uint *keys) {
    uint key = keys[get_global_id(0)];
    retries(sums + key);
    retries(sums + key + 256);
}

// The outer loop waits, by way of the inner one.
// CHECK: polls_by_retrying: width {{.*}} may yield
// OUTER: call i64 @__weft_yield(
kernel void polls_by_retrying(volatile global uint *word) {
    uint old;
    do {
        do old = *word;
        while (atomic_cmpxchg(word, old, old | 1) != old);
    } while (old < 2);
}

// These look alike, but each may repeat while the word stays as it is.
// CHECK: expects_another_value: width {{.*}} may yield
kernel void expects_another_value(volatile global uint *word) {
    uint old;
    do old = *word & ~1;
    while (atomic_cmpxchg(word, old, old | 1) != old);
}

// CHECK: swaps_the_pieces: width {{.*}} may yield
kernel void swaps_the_pieces(volatile global ulong *word) {
    for (float2 old = 0, seen;; old = (float2)(seen.y, seen.x)) {
        seen = as_float2(atom_cmpxchg(word, as_ulong(old), as_ulong(old + 1)));
        if (as_ulong(seen) == as_ulong(old)) break;
    }
}

// CHECK: reads_another_word: width {{.*}} may yield
kernel void reads_another_word(volatile global uint *words) {
    uint old;
    do old = words[1];
    while (atomic_cmpxchg(words, old, old + 1) != old);
}

// CHECK: skips_the_swap: width {{.*}} may yield
kernel void skips_the_swap(volatile global uint *permits) {
    uint old;
    do old = *permits;
    while (!old || atomic_cmpxchg(permits, old, old - 1) != old);
}

// CHECK: stays_after_the_swap: width {{.*}} may yield
kernel void stays_after_the_swap(volatile global uint *word) {
    uint old;
    do old = *word;
    while (atomic_cmpxchg(word, old, old | 1) != old || old & 1);
}
