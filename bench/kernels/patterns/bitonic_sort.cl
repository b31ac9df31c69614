// Times barriers in nested loops, in a bitonic sort whose partners are found by xor.
//! global 524288
//! local 256
//! arg out uint 524288
//! arg in uint 524288
kernel void k(global uint *out, global const uint *in) {
    local uint keys[256];
    uint l = get_local_id(0);
    keys[l] = in[get_global_id(0)];
    for (uint run = 2; run <= 256; run *= 2)
        for (uint gap = run / 2; gap; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint other = l ^ gap;
            if (other > l) {
                uint a = keys[l], b = keys[other];
                if ((a > b) == ((l & run) == 0)) {
                    keys[l] = b;
                    keys[other] = a;
                }
            }
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = keys[l];
}
