// Times a simulation of heat flow on a chip: two time steps in a local tile whose valid part shrinks.
//! global 1376 1376
//! local 16 16
//! arg out float 1048576
//! arg in float 1048576
//! arg in float 1048576
//! arg int 1024
//! arg int 2
#define TILE 16
#define WITHIN(v, low, high) ((v) >= (low) && (v) <= (high))
kernel void k(global float *result, global const float *temperature, global const float *power, int n, int steps) {
    local float now[TILE][TILE], next[TILE][TILE], heat[TILE][TILE];
    int tx = get_local_id(0), ty = get_local_id(1);
    int left = (TILE - 2 * steps) * get_group_id(0) - steps, top = (TILE - 2 * steps) * get_group_id(1) - steps;
    int x = left + tx, y = top + ty;
    bool on_chip = WITHIN(x, 0, n - 1) && WITHIN(y, 0, n - 1), computed = false;
    if (on_chip) {
        now[ty][tx] = temperature[y * n + x];
        heat[ty][tx] = power[y * n + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int west = x > 0 ? tx - 1 : tx, east = x < n - 1 ? tx + 1 : tx;
    int north = y > 0 ? ty - 1 : ty, south = y < n - 1 ? ty + 1 : ty;
    for (int i = 0; i < steps; i++) {
        computed = on_chip && WITHIN(tx, i + 1, TILE - i - 2) && WITHIN(ty, i + 1, TILE - i - 2);
        if (computed) {
            float t = now[ty][tx];
            next[ty][tx] = t + 0.3f * (heat[ty][tx] + 0.2f * (now[north][tx] + now[south][tx] - 2 * t) +
                                       0.25f * (now[ty][west] + now[ty][east] - 2 * t) + 0.01f * (80 - t));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i == steps - 1) break;
        if (computed) now[ty][tx] = next[ty][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (computed) result[y * n + x] = next[ty][tx];
}
