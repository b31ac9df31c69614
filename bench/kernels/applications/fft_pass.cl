// Times one radix-4 Stockham pass of an FFT, over complex numbers held as float2.
//! global 524288
//! local 64
//! arg out float 4194304
//! arg in float 4194304
//! arg int 64
float2 twiddle(float2 a, float angle) {
    float c, s = sincos(angle, &c);
    return (float2)(a.x * c - a.y * s, a.x * s + a.y * c);
}
kernel void k(global float2 *out, global const float2 *in, int span) {
    int i = get_global_id(0), quarter = get_global_size(0), phase = i & (span - 1);
    float angle = -M_PI_F * phase / (2 * span);
    float2 a = in[i], b = twiddle(in[i + quarter], angle);
    float2 c = twiddle(in[i + 2 * quarter], 2 * angle), d = twiddle(in[i + 3 * quarter], 3 * angle);
    float2 even_sum = a + c, even_gap = a - c, odd_sum = b + d, odd_gap = (float2)(b.y - d.y, d.x - b.x);
    out += ((i - phase) << 2) + phase;
    out[0] = even_sum + odd_sum;
    out[span] = even_gap + odd_gap;
    out[2 * span] = even_sum - odd_sum;
    out[3 * span] = even_gap - odd_gap;
}
