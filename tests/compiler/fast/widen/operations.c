// Tests the values of operations that the vectoriser replaces by something quite different: divisions of 64-bit
// integers, lookups in small tables, and atomics on neighbouring elements of local memory.
#include "tests/harness/noisy_kernel.h"

enum { ITEMS = 1024 };
static const Range row = {.global = {ITEMS}, .local = {64}};

// Numbers of every size, and those next to powers of two.
static uint64_t sample_long(unsigned seed) {
    uint64_t bits = (uint64_t)noise(3 * seed) << 32 | noise(3 * seed + 1);
    unsigned choice = noise(3 * seed + 2), shift = choice % 64;
    if (choice >> 6 & 1)
        bits = (1ull << shift) + (choice >> 8 & 3) - 2;
    else if (choice >> 7 & 3)
        bits >>= shift;
    return choice >> 12 & 1 ? -bits : bits;
}

static void expect_division(const cl_ulong got[4], uint64_t x, uint64_t d) {
    if (!d) return;
    CHECK(got[0] == x / d && got[1] == x % d, "%#lx by %#lx is wrong", x, d);
    if ((int64_t)d == -1) return;
    CHECK((int64_t)got[2] == (int64_t)x / (int64_t)d && (int64_t)got[3] == (int64_t)x % (int64_t)d,
          "signed %#lx by %#lx is wrong", x, d);
}

TEST(long_division_is_exact) {
    cl_kernel kernel = kernel_for_test(
        "#define ALL(x, d) (ulong4)(x / d, x % d, (long)x / (long)d, (long)x % (long)d)\n"
        "kernel void k(global ulong4 *out, global const ulong2 *in, ulong uniform) {"
        "    size_t i = get_global_id(0); ulong x = in[i].x;"
        "    out[3 * i] = ALL(x, in[i].y); out[3 * i + 1] = ALL(x, uniform); out[3 * i + 2] = ALL(x, 1000000007ul);"
        "}",
        "");
    static cl_ulong in[ITEMS][2], got[ITEMS][3][4];
    cl_mem out = release_later(make_buffer(sizeof got, NULL)), operands = release_later(make_buffer(sizeof in, NULL));
    ARG(kernel, 0, out), ARG(kernel, 1, operands);
    for (unsigned seed = 0; seed < 300 * ITEMS; seed += ITEMS) {
        cl_ulong uniform = sample_long(~seed);
        for (unsigned i = 0; i < ITEMS; i++) {
            in[i][0] = sample_long(2 * (seed + i)), in[i][1] = sample_long(2 * (seed + i) + 1);
            // Exact multiples, and the numbers just below them, are where an estimate goes wrong.
            uint64_t divisor = i % 4 == 1 ? uniform : in[i][1];
            if (i % 2 && divisor) in[i][0] -= in[i][0] % divisor + (i >> 2 & 1);
        }
        OK(clEnqueueWriteBuffer(queue, operands, CL_TRUE, 0, sizeof in, in, 0, NULL, NULL));
        ARG(kernel, 2, uniform);
        launch_range(kernel, row);
        read_buffer(out, got, sizeof got);
        for (unsigned i = 0; i < ITEMS; i++) {
            expect_division(got[i][0], in[i][0], in[i][1]);
            expect_division(got[i][1], in[i][0], uniform);
            expect_division(got[i][2], in[i][0], 1000000007);
        }
    }
}

static unsigned entry(unsigned index) { return index * 37 % 101; }

TEST(small_tables_give_the_right_entries) {
    static const struct {
        const char *type;
        unsigned length;
    } tables[] = {{"uint", 2}, {"float", 16}, {"uchar", 17}, {"short", 31}, {"int", 100}, {"uchar", 129}};
    const char *lookups = NOISY_KERNEL({
        uint g = get_global_id(0), x = in[g];
        out[g] = table[x % N];
        if (x & 256) out[g] += 200 * (table + n)[(int)(x / 512 % N) - (int)n];
    });
    for (size_t t = 0; t < COUNT(tables); t++) {
        unsigned length = tables[t].length;
        char *values = free_later(strdup(""));
        for (unsigned i = 0; i < length; i++) values = free_later(format_text("%s%u,", values, entry(i)));
        char *source = free_later(
            format_text("constant %s table[] = {%s}; enum { N = %u }; %s", tables[t].type, values, length, lookups));
        cl_uint got[ITEMS];
        run_on_noise(kernel_for_test(source, ""), row, 1, got, sizeof got);
        EXPECT_EACH(got, ITEMS, entry(noise(i) % length) + (noise(i) & 256 ? 200 * entry(noise(i) / 512 % length) : 0));
    }
}

TEST(local_atomics_on_neighbouring_elements) {
    const char *source = NOISY_KERNEL({
        local uint cells[65];
        uint g = get_global_id(0), l = get_local_id(0), seen = 0;
        cells[l + 1] = g;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (in[g] & 1) seen = atomic_sub(&cells[l + 1], n);
        seen += atomic_max(&cells[l + 1], 500);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[2 * g] = seen, out[2 * g + 1] = cells[l + 1];
    });
    cl_uint got[ITEMS][2];
    run_on_noise(kernel_for_test(source, ""), row, 7, got, sizeof got);
    for (cl_uint i = 0; i < ITEMS; i++) {
        cl_uint after = noise(i) & 1 ? i - 7 : i;
        assert_int_equal(got[i][0], (cl_uint)((noise(i) & 1 ? i : 0) + after));
        assert_int_equal(got[i][1], after > 500 ? after : 500);
    }
}
