// Times the row pass of a separable filter, staged through local memory with a halo.
//! global 1920 1080
//! local 32 4
//! arg out float 2073600
//! arg in float 2073600
//! arg in float 17
//! arg int 1920
#define RADIUS 8
kernel void k(global float *out, global const float *in, constant float *taps, int width) {
    local float rows[4][32 + 2 * RADIUS];
    int lx = get_local_id(0), ly = get_local_id(1), y = get_global_id(1);
    int start = get_group_id(0) * get_local_size(0) - RADIUS;
    for (int i = lx; i < 32 + 2 * RADIUS; i += get_local_size(0)) {
        int x = start + i;
        rows[ly][i] = x >= 0 && x < width ? in[y * width + x] : 0.0f;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int j = -RADIUS; j <= RADIUS; j++) sum += taps[RADIUS - j] * rows[ly][lx + RADIUS + j];
    out[y * width + get_global_id(0)] = sum;
}
