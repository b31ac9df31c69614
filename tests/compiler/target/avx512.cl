// Tests that code for AVX-512 is made without the faulty parts of LLVM's back end, on any processor.
// RUN: weftcl-compiler show assembly %s -k narrow -i x86-64-v4 -a 15 -w 16 -g 64 | FileCheck %s -check-prefix=NARROW
// RUN: weftcl-compiler show assembly %s -k mix -i x86-64-v4 -a 15 -w 4 | FileCheck %s -check-prefix=MIX

// The only active lane stores one byte, and not the word that it came from.
// NARROW: shrl $3
// NARROW-NOT: movl
// NARROW: movb
kernel void narrow(local uchar *row, global const uint *in) {
    size_t l = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint value = in[l] >> 3;
    if (l == 0) row[l] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Instructions keep AVX-512's encoding, though that of AVX would be shorter.
// MIX: vpxor{{[dq]}} {{.*}}%xmm
kernel void mix(global uint *out, global const uint *in) {
    size_t i = get_global_id(0);
    out[i] = in[i] ^ out[i];
}
