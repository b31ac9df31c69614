// Times matrix multiplication with local tiles and a 4x4 block of sums in each work-item.
//! global 192 192
//! local 16 16
//! arg out float 589824
//! arg in float 589824
//! arg in float 589824
//! arg int 768
#define TILE 64
#define DEPTH 16
#define WORK 4
#define THREADS (TILE / WORK)
kernel void k(global float *restrict c, global const float *restrict a, global const float *restrict b, int n) {
    local float tile_a[DEPTH][TILE + 1], tile_b[DEPTH][TILE];
    int tx = get_local_id(0), ty = get_local_id(1), thread = ty * THREADS + tx;
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    float sums[WORK][WORK] = {{0}}, from_b[WORK];
    for (int t = 0; t < n; t += DEPTH) {
        for (int load = 0; load < TILE * DEPTH / (THREADS * THREADS); load++) {
            int id = load * THREADS * THREADS + thread;
            tile_a[id % DEPTH][id / DEPTH] = a[(top + id / DEPTH) * n + t + id % DEPTH];
            tile_b[id / TILE][id % TILE] = b[(t + id / TILE) * n + left + id % TILE];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int d = 0; d < DEPTH; d++) {
#pragma unroll
            for (int j = 0; j < WORK; j++) from_b[j] = tile_b[d][tx + j * THREADS];
#pragma unroll
            for (int i = 0; i < WORK; i++) {
                float from_a = tile_a[d][ty + i * THREADS];
#pragma unroll
                for (int j = 0; j < WORK; j++) sums[i][j] += from_a * from_b[j];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < WORK; i++)
        for (int j = 0; j < WORK; j++) c[(top + ty + i * THREADS) * n + left + tx + j * THREADS] = sums[i][j];
}
