// Tests which kernels let groups of one work-item share a packet.
// RUN: weftcl-compiler show report %s -v -i x86-64-v3 -a 15 -g 1 -e 3 | FileCheck %s
// RUN: weftcl-compiler show report %s -v -i x86-64-v3 -a 15 -g 1 -e 2 -k columns | FileCheck %s -check-prefix=FEW

// CHECK: columns: width {{.*}} gathers 0, scatters 0
// FEW: columns: scalar
kernel void columns(global float *b, int rows, int n) {
    for (int row = 1; row < rows; row++) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        b[row * n + get_group_id(0)] += b[(row - 1) * n + get_group_id(0)];
    }
}

// CHECK: stretches: scalar
kernel void stretches(global float *b) {
    for (int i = 0; i < 4096; i++) b[get_group_id(0) * 4096 + i] *= 2;
}

// CHECK: with_local_memory: scalar
kernel void with_local_memory(global float *b, local float *own) {
    for (int i = 0; i < 64; i++) own[i] = b[i * 64 + get_group_id(0)];
    b[get_group_id(0)] = own[(int)own[0]];
}
