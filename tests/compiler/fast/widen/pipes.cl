// Tests that kernels which use pipes or enqueue blocks are vectorised, by the vectoriser's report.
// RUN: weftcl-compiler show report %s -v -b -cl-std=CL2.0 -i x86-64-v3 -a 15 | FileCheck %s

// CHECK: once: width
kernel void once(write_only pipe int p, int value) { write_pipe(p, &value); }

// Each reservation is committed in the iteration that made it, so the loop needs no yield point.
// CHECK: drain: width {{.*}} regions 1{{$}}
kernel void drain(read_only pipe int p, global int *sums) {
    int value, sum = 0;
    for (int pass = 0; pass < 100; pass++)
        if (!read_pipe(p, &value)) sum += value;
    sums[get_global_id(0)] = sum;
}

// The lanes that got a reservation must not wait with it for those that spin.
// CHECK: retry_reservation: width {{.*}} may yield
kernel void retry_reservation(write_only pipe int p, int value) {
    reserve_id_t id = reserve_write_pipe(p, 2);
    while (!is_valid_reserve_id(id)) id = reserve_write_pipe(p, 2);
    for (int i = 0; i < 2; i++) write_pipe(p, id, i, &value);
    commit_write_pipe(p, id);
}

// CHECK: parent: width
// CHECK: __parent_block_invoke_kernel: width {{.*}} gathers 0, scatters 0
kernel void parent(global float *to, global const float *from, float factor) {
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1024), ^{
      to[get_global_id(0)] = factor * from[get_global_id(0)];
    });
}
