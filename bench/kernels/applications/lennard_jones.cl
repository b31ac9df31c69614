// Times molecular dynamics: forces over a neighbour list, within a cut-off.
//! global 36864
//! local 128
//! arg out float 147456
//! arg in float 147456
//! arg in int 4718592 36864
//! arg int 128
//! arg float 0.5
//! arg int 36864
//! tolerance 1e-3 0.001
kernel void k(global float4 *force, global const float4 *position, global const int *neighbours, int neighbour_count,
              float cutoff_squared, int atoms) {
    uint atom = get_global_id(0);
    float4 here = position[atom], f = (float4)(0.0f);
    for (int j = 0; j < neighbour_count; j++) {
        float4 there = position[neighbours[j * atoms + atom]];
        float dx = here.x - there.x, dy = here.y - there.y, dz = here.z - there.z;
        float r2 = dx * dx + dy * dy + dz * dz;
        if (r2 < cutoff_squared) {
            float r2inv = 1.0f / (r2 + 0.5f), r6inv = r2inv * r2inv * r2inv;
            float strength = r2inv * r6inv * (1.5f * r6inv - 2.0f);
            f.x += dx * strength;
            f.y += dy * strength;
            f.z += dz * strength;
        }
    }
    force[atom] = f;
}
