// Times softmax with one work-group for each row: strided loops and two tree reductions.
//! global 524288
//! local 128
//! arg out float 4096000
//! arg in float 4096000
//! arg local 512
//! arg int 1000
kernel void k(global float *out, global const float *in, local float *scratch, int columns) {
    int l = get_local_id(0), size = get_local_size(0);
    in += get_group_id(0) * columns;
    out += get_group_id(0) * columns;
    float largest = -INFINITY;
    for (int i = l; i < columns; i += size) largest = fmax(largest, in[i]);
    scratch[l] = largest;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = size / 2; s > 0; s /= 2) {
        if (l < s) scratch[l] = fmax(scratch[l], scratch[l + s]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    largest = scratch[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int i = l; i < columns; i += size) sum += out[i] = exp(in[i] - largest);
    scratch[l] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = size / 2; s > 0; s /= 2) {
        if (l < s) scratch[l] += scratch[l + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = l; i < columns; i += size) out[i] /= scratch[0];
}
