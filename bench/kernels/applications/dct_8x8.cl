// Times a separable transform of 8x8 blocks, with one work-group for each block.
//! global 2048 1024
//! local 8 8
//! arg out float 2097152
//! arg in float 2097152
//! arg in float 64
//! arg local 256
//! arg int 2048
kernel void k(global float *out, global float *in, global float *basis, local float *half_done, uint width) {
    uint i = get_local_id(0), j = get_local_id(1);
    uint corner = get_group_id(1) * 8 * width + get_group_id(0) * 8;
    float sum = 0.0f;
    for (uint n = 0; n < 8; n++) sum += basis[j * 8 + n] * in[corner + n * width + i];
    half_done[j * 8 + i] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = 0.0f;
    for (uint n = 0; n < 8; n++) sum += half_done[j * 8 + n] * basis[i * 8 + n];
    out[get_global_id(1) * width + get_global_id(0)] = sum;
}
