// Tests that kernel arguments and the layout of types follow OpenCL's rules, not the host's calling convention.
#include "tests/harness/test.h"

TEST(structures_short_vectors_and_narrow_integers_arrive_whole) {
    struct {
        cl_float x, y;
    } pair = {1.5f, -8};
    struct {
        cl_char tag;
        cl_long wide;
        cl_short tail[3];
        cl_int3 v;
    } mixed = {-3, 1L << 40, {4, -5, 6}, {{7, 8, -9}}};
    struct {
        cl_uchar b[3];
    } tiny = {{200, 1, 255}};
    const char *source =
        "typedef struct { float x, y; } Pair;"
        "typedef struct { char tag; long wide; short tail[3]; int3 v; } Mixed;"
        "typedef struct { uchar b[3]; } Tiny;" SOURCE(kernel void k(global long *out, char c, Pair p, Mixed m, float3 f,
                                                                    uchar u, long3 l, Tiny t, char3 cs, short s) {
            m.tag += get_global_id(0); // Each work-item has its own copy.
            m.tail[get_global_id(0) % 3] *= 2;
            if (get_global_id(0) != 4) return;
            long all[] = {c,   p.x * 2, p.y, m.tag,           m.wide, m.tail[1], m.v.z,
                          f.z, u,       l.z, t.b[0] + t.b[2], cs.z,   s,         sizeof m};
            for (int i = 0; i < 14; i++) out[i] = all[i];
        });
    cl_kernel kernel = kernel_for_test(source, "");
    ARG(kernel, 1, (cl_char)-128), ARG(kernel, 2, pair), ARG(kernel, 3, mixed),
        ARG(kernel, 4, (cl_float3){{11, 22, 33}});
    ARG(kernel, 5, (cl_uchar)250), ARG(kernel, 6, (cl_long3){{1, 2, -(1L << 50)}}), ARG(kernel, 7, tiny);
    ARG(kernel, 8, (cl_char3){{9, 9, -2}}), ARG(kernel, 9, (cl_short)-300);
    cl_long got[14], want[] = {-128, 3, -8, 1, 1L << 40, -10, -9, 33, 250, -(1L << 50), 455, -2, -300, sizeof mixed};
    run_kernel(kernel, 16, 16, got, sizeof got);
    EXPECT_EACH(got, COUNT(want), want[i]);
}

// The host tests the addresses, since the compiler would fold a test in the kernel away.
TEST(every_address_space_keeps_alignments) {
    static const cl_ulong alignments[] = {128, 128, 64, 64, 128, 32, 512, 16};
    const char *source = SOURCE(kernel void k(global ulong * out, local char *odd, local long16 *wide) {
        constant char pad = 1;
        constant ulong8 table[2] = {(ulong8)(1), (ulong8)(2)};
        local char three[3];
        local float16 shared[2];
        char text[77];
        long16 big[2];
        long3 triple;
        char forced[5] __attribute__((aligned(512)));
        int3 small;
        size_t l = get_local_id(0);
        for (int i = 0; i < 77; i++) text[i] = i + l;
        if (l < 3) odd[l] = three[l] = pad;
        ulong at[] = {(ulong)out, (ulong)wide,    (ulong)shared, (ulong)table,
                      (ulong)big, (ulong)&triple, (ulong)forced, (ulong)&small};
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 8; i++) out[9 * l + i] = at[i];
        out[9 * l + 8] = vload3(l, text).z + odd[l % 3] + three[l % 3];
    });
    cl_kernel kernel = kernel_for_test(source, "");
    LOCAL_ARG(kernel, 1, 3);
    LOCAL_ARG(kernel, 2, 128);
    cl_ulong got[12][9];
    run_kernel(kernel, 12, 12, got, sizeof got);
    for (size_t l = 0; l < 12; l++) {
        for (size_t i = 0; i < 8; i++)
            CHECK(got[l][i] && got[l][i] % alignments[i] == 0, "item %zu: address %zu is %#lx", l, i, got[l][i]);
        assert_int_equal(got[l][8], 4 * l + 4);
    }
}

TEST(two_arguments_may_be_one_buffer) {
    const char *source = SOURCE(kernel void k(global uint * a, global uint * b) {
        size_t g = get_global_id(0);
        a[g] = 1;
        b[g] = g;
        a[g] += 10;
    });
    cl_kernel kernel = kernel_for_test(source, "");
    cl_uint got[64];
    cl_mem first = release_later(make_buffer(sizeof got, NULL)), second = release_later(make_buffer(sizeof got, NULL));
    for (int is_shared = 0; is_shared < 2; is_shared++) {
        ARG(kernel, 0, first), ARG(kernel, 1, is_shared ? first : second);
        launch(kernel, 64, 0);
        read_buffer(first, got, sizeof got);
        EXPECT_EACH(got, 64, is_shared ? i + 10 : 11);
    }
}
