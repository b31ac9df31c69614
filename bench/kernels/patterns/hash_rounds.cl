// Times integer mixing over a private message schedule, shaped like SHA-1.
//! global 262144
//! arg out uint 262144
//! arg in uint 262144
kernel void k(global uint *out, global const uint *seed) {
    uint w[80], a = 1, b = 2, c = 3, d = 4, e = 5;
    for (int i = 0; i < 16; i++) w[i] = seed[get_global_id(0)] * (2 * i + 1);
    for (int i = 16; i < 80; i++) w[i] = rotate(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1u);
    for (int i = 0; i < 80; i++) {
        uint f = i < 20 ? bitselect(d, c, b) : i >= 40 && i < 60 ? (b & c) | (d & (b | c)) : b ^ c ^ d;
        uint t = rotate(a, 5u) + f + e + w[i] + 0x5a827999u;
        e = d;
        d = c;
        c = rotate(b, 30u);
        b = a;
        a = t;
    }
    out[get_global_id(0)] = a ^ b ^ c ^ d ^ e;
}
