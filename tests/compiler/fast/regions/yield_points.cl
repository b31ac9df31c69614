// Tests which loops get a yield point, at which a work-item that may be waiting for another lets the others run.
// RUN: weftcl-compiler show report %s -v -b -cl-std=CL3.0 -i x86-64-v3 -a 15 -g 64 | FileCheck %s
// RUN: weftcl-compiler show portable %s -b -cl-std=CL3.0 > %t
// RUN: weftcl-compiler passes ..serialise_retry_loops %t -k retries | FileCheck %s -check-prefix=RETRIES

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

// Each lane first tries by itself, in a scalar copy of the loop.
// CHECK: retries: width {{.*}} may yield
// RETRIES: call { i32{{.*}} } @retry_alone(
// RETRIES: cmpxchg
// RETRIES: define internal {{.*}} @retry_alone(
// RETRIES: cmpxchg
kernel void retries(volatile global uint *sum) {
    uint old;
    do old = *sum;
    while (atomic_cmpxchg(sum, old, as_uint(as_float(old) + get_global_id(0))) != old);
}
