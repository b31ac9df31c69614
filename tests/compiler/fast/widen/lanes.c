// Tests the results of kernels that are easy to vectorise wrongly: inactive lanes next to unmapped memory, partial
// groups, indices that wrap, division, irreducible loops and masked accesses.
#include "tests/harness/noisy_kernel.h"

TEST(idle_lanes_do_not_touch_the_pages_around_a_buffer) {
    enum { N = 1024 };
    cl_uint *in = guarded_memory(4 * N), *out = guarded_memory(4 * N), got[N], launches = 0;
    for (int i = 0; i < N; i++) in[i] = noise(i);
    const char *source = SOURCE(kernel void k(global uint * out, global const uint *in, int n, int shift, long far) {
        int i = (int)get_global_id(0) + shift;
        uint before = i > 0 && i <= n ? in[i - 1] : 5;
        if (i < -100000) before += in[far];
        if (i >= 0 && i < n) out[i] += before + in[n - 1 - i] + (i % 3 ? 1 : in[i / 3]);
    });
    cl_kernel kernel = kernel_for_test(source, "");
    cl_mem results = release_later(NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 4 * N, out));
    ARG(kernel, 0, results);
    ARG(kernel, 1, release_later(NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 4 * N, in)));
    ARG(kernel, 2, (cl_int)N), ARG(kernel, 4, (cl_long)1 << 45);
    for (cl_int shift = -1; shift > -40; shift -= 12, launches++) {
        ARG(kernel, 3, shift);
        launch(kernel, N + 128, shift % 5 ? 64 : 0);
    }
    read_buffer(results, got, sizeof got);
    EXPECT_EACH(got, N, launches * ((i ? in[i - 1] : 5) + in[N - 1 - i] + (i % 3 ? 1 : in[i / 3])));
}

static cl_uint hash_of_place(const Range *range, size_t item) {
    cl_uint hash = 0;
    for (unsigned d = 0; d < 3; d++) {
        size_t global = range->global[d] ?: 1, local = range->local[d] ?: 1, id = item % global;
        size_t group = id / local, size = global - group * local < local ? global % local : local;
        hash = (((hash * 31 + id % local) * 31 + size) * 31 + group) * 31 + (global + local - 1) / local;
        item /= global;
    }
    return hash;
}

TEST(odd_and_partial_groups_know_their_place) {
    static const Range ranges[] = {{.global = {51}, .local = {17}},  {.global = {7, 6, 10}, .local = {1, 3, 5}},
                                   {.global = {5}, .local = {1}},    {.global = {66, 4}, .local = {33, 2}},
                                   {.global = {131}, .local = {32}}, {.global = {19, 7, 5}, .local = {9, 4, 2}}};
    const char *source = SOURCE(kernel void k(global uint * out) {
        uint hash = 0;
        for (uint d = 0; d < 3; d++)
            hash = (((hash * 31 + get_local_id(d)) * 31 + get_local_size(d)) * 31 + get_group_id(d)) * 31 +
                   get_num_groups(d);
        out[get_global_linear_id()] += hash;
    });
    cl_kernel kernel = kernel_for_test(source, "-cl-std=CL3.0");
    for (const Range *range = ranges; range < ranges + COUNT(ranges); range++) {
        cl_uint got[700];
        size_t items = range->global[0] * (range->global[1] ?: 1) * (range->global[2] ?: 1);
        cl_mem out = release_later(make_buffer(sizeof got, NULL));
        ARG(kernel, 0, out);
        launch_range(kernel, *range);
        read_buffer(out, got, sizeof got);
        EXPECT_EACH(got, COUNT(got), i < items ? hash_of_place(range, i) : 0);
    }
}

TEST(ids_may_cross_a_power_of_two_inside_a_packet) {
    const char *source = NOISY_KERNEL({
        size_t id = get_global_id(0);
        out += 6 * (id - get_global_offset(0));
        out[0] = id >> 31;
        out[1] = (long)(int)id >> 32;
        out[2] = ((ulong)(uint)id + 1) >> 16;
        out[3] = in[(uint)id - n];
        out[4] = in[(uchar)id];
        out[5] = (uint)id < n ? 1 : id / 1000003;
    });
    cl_kernel kernel = kernel_for_test(source, "");
    static const size_t offsets[] = {0x7ffffffb, 0xfffffff3, 0x2ffffffd0};
    for (const size_t *offset = offsets; offset < offsets + COUNT(offsets); offset++) {
        cl_uint got[128][6], n = *offset;
        run_on_noise(kernel, (Range){.global = {128}, .local = {64}, .offset = {*offset}}, n, got, sizeof got);
        for (size_t item = 0, id = *offset; item < 128; item++, id++) {
            cl_uint low = id;
            cl_uint want[] = {id >> 31,    (cl_int)low >> 31, (low + 1ul) >> 16,
                              noise(item), noise(low & 255),  low < n ? 1 : id / 1000003};
            EXPECT_EACH(got[item], 6, want[i]);
        }
    }
}

TEST(narrow_indices_wrap) {
    const char *source = NOISY_KERNEL({
        uint g = get_global_id(0), i = g + n;
        if (i < 180) out[i] = in[i] + g;
        out[256 + (uchar)(g + 251)] = in[(ushort)(g + 65531) % 4096] + in[300 + (char)(g + 3)];
    });
    cl_kernel kernel = kernel_for_test(source, "");
    cl_uint got[512], *wrapped = got + 256;
    run_on_noise(kernel, (Range){.global = {256}, .local = {64}}, -70u, got, sizeof got);
    EXPECT_EACH(got, 256, i < 180 ? noise(i) + i + 70 : 0);
    EXPECT_EACH(wrapped, 256, noise(((i + 5) % 256 + 65531) % 4096) + noise(300 + (int8_t)(i + 8)));
}

// The faulting quotients are unspecified, but may not disturb other lanes or a later test of the divisor.
TEST(division_never_traps) {
    static const cl_long pairs[][2] = {{7, 0}, {100, 7}, {INT32_MIN, -1}, {-91, 4}, {INT64_MIN, -1}, {0, 0}, {55, -1}};
    cl_long in[64][2], got[64][6];
    for (size_t i = 0; i < 64; i++) memcpy(in[i], pairs[i % COUNT(pairs)], sizeof *in);
    for (int optimises = 0; optimises < 2; optimises++) {
        const char *source = SOURCE(kernel void k(global long *out, global const long2 *in) {
            long a = in[get_global_id(0)].x, b = in[get_global_id(0)].y;
            out += 6 * get_global_id(0);
            out[0] = a / b, out[1] = a % b, out[2] = (int)a / (int)b, out[3] = (int)a % (int)b;
            out[4] = (uint)a / (uint)b;
            out[5] = b == 0 ? 11 : 22;
        });
        cl_kernel kernel = kernel_for_test(source, optimises ? "" : "-cl-opt-disable");
        ARG(kernel, 1, release_later(make_buffer(sizeof in, in)));
        run_kernel(kernel, 64, 0, got, sizeof got);
        for (size_t item = 0; item < 64; item++) {
            cl_long a = in[item][0], b = in[item][1];
            assert_int_equal(got[item][5], b ? 22 : 11);
            if (!b || a <= INT32_MIN) continue;
            cl_long want[] = {a / b, a % b, a / b, a % b, (cl_uint)a / (cl_uint)b};
            EXPECT_EACH(got[item], 5, want[i]);
        }
    }
}

// Vector division is done in floating point, whose rounding is most likely to go wrong next to a multiple.
TEST(division_is_exact_next_to_a_multiple) {
    static const cl_uint divisors[] = {1, 3, 49, 65535, 65537, 0x7fffffff, 0x80000001, 0xffffffff};
    const char *source = NOISY_KERNEL({
        uint g = get_global_id(0), a = (UINT_MAX / n - g / 2) * n - g % 2;
        out[2 * g] = a / n;
        out[2 * g + 1] = a / (n | (in[g] == 0));
    });
    cl_kernel kernel = kernel_for_test(source, "");
    for (const cl_uint *n = divisors; n < divisors + COUNT(divisors); n++) {
        cl_uint got[256];
        run_on_noise(kernel, (Range){.global = {128}}, *n, got, sizeof got);
        EXPECT_EACH(got, 256, (cl_uint)((UINT32_MAX / *n - i / 4) * *n - i / 2 % 2) / *n);
    }
}

// TANGLE compiles its function as C for the host, and also keeps its text as OpenCL C for the kernel.
#define TANGLE(...) __VA_ARGS__ static const char tangle_source[] = #__VA_ARGS__;
// clang-format off
TANGLE(
static unsigned tangle(unsigned v, unsigned fuel) {
    if (v & 64) goto second;
first:
    v = v * 9 + 1;
    switch (v >> 29) {
    case 0: v ^= 0x5bd1e995; __attribute__((fallthrough));
    case 3: v += fuel; break;
    case 4: if (!fuel--) goto done; goto first;
    case 6: return ~v;
    default: v -= 77;
    }
second:
    v ^= v >> 7;
    if (!fuel--) goto done;
    if (v % 3) goto first;
    goto second;
done:
    return v;
})
// clang-format on

TEST(a_loop_may_have_two_entries) {
    const char *caller =
        NOISY_KERNEL({ out[get_global_id(0)] = tangle(in[get_global_id(0)], in[get_global_id(0)] % n); });
    char *source = format_text("%s%s", tangle_source, caller);
    cl_uint got[91];
    run_on_noise(kernel_for_test(source, ""), (Range){.global = {91}, .local = {13}}, 200, got, sizeof got);
    EXPECT_EACH(got, 91, tangle(noise(i), noise(i) % 200));
    free(source);
}

TEST(an_endless_loop_that_nobody_enters_does_no_harm) {
    const char *source = NOISY_KERNEL({
        uint g = get_global_id(0);
        if (in[g] == n)
            for (;;) out[g]++;
        out[g] = g;
    });
    cl_kernel kernel = kernel_for_test(source, "");
    cl_uint got[64];
    run_on_noise(kernel, (Range){.global = {64}}, 0, got, sizeof got);
    EXPECT_EACH(got, 64, i);
}

// Inside the branch, LLVM rewrites i + 3 as a disjoint `i | 3`. It then hoists that out of the loop, where lanes run
// for which the two differ.
TEST(a_hoisted_flag_need_not_hold_for_the_first_lane) {
    const char *source = NOISY_KERNEL({
        size_t g = get_global_id(0), i = g + n;
        uint sum = 0;
        for (uint k = 0; k < n; k++)
            if (i % 4 == 0) sum += in[(i + 3) ^ k];
        out[g] = sum;
    });
    cl_kernel kernel = kernel_for_test(source, "");
    cl_uint got[64], want[64] = {0};
    for (unsigned g = 3; g < 64; g += 4)
        for (unsigned k = 0; k < 9; k++) want[g] += noise((g + 12) ^ k);
    run_on_noise(kernel, (Range){.global = {64}}, 9, got, sizeof got);
    EXPECT_EACH(got, 64, want[i]);
}

// The same with a subtraction that cannot wrap in its branch, where the first lane's id is the constant 0.
TEST(a_hoisted_subtraction_may_wrap_in_the_first_lane) {
    const char *source = NOISY_KERNEL({
        size_t l = get_local_id(0);
        uint sum = 0;
        for (uint k = 0; k < n; k++)
            if (l >= n) sum += in[(l - n) * k];
        out[get_global_id(0)] = sum;
    });
    cl_uint got[32];
    run_on_noise(kernel_for_test(source, ""), (Range){.global = {32}, .local = {8}}, 3, got, sizeof got);
    EXPECT_EACH(got, 32, i % 8 < 3 ? 0 : noise(0) + noise(i % 8 - 3) + noise(2 * (i % 8 - 3)));
}

// The fields are combined into one vector of odd length, which a masked access must move in pieces.
TEST(an_odd_number_of_fields_moves_under_a_mask) {
    const char *source = NOISY_KERNEL({
        size_t g = get_global_id(0);
        if (in[g] % 3)
            for (int field = 0; field < FIELDS; field++) out[FIELDS * g + field] = in[FIELDS * g + field] + field;
    });
    enum { ITEMS = 150, MOST_FIELDS = 9 };
    for (unsigned fields = 3; fields <= MOST_FIELDS; fields++) {
        char *options = format_text("-DFIELDS=%u", fields);
        cl_uint got[ITEMS * MOST_FIELDS];
        run_on_noise(kernel_for_test(source, options), (Range){.global = {ITEMS}}, 0, got, sizeof got);
        EXPECT_EACH(got, COUNT(got), i / fields < ITEMS && noise(i / fields) % 3 ? noise(i) + i % fields : 0);
        free(options);
    }
}

// LLVM copies this structure as an integer of 56 bits.
TEST(an_odd_sized_structure_moves_under_a_mask) {
    const char *source = NOISY_KERNEL({
        typedef struct {
            uchar bytes[7];
        } Odd;
        union {
            ulong whole;
            Odd odd;
        } overlay = {0};
        size_t g = get_global_id(0);
        if (in[g] & 1) overlay.odd = ((global const Odd *)in)[g];
        ((global ulong *)out)[g] = overlay.whole;
        if (in[g] & 2) ((global Odd *)(out + 64))[g] = overlay.odd;
    });
    struct {
        cl_ulong wholes[32];
        cl_uchar bytes[32 * 7];
    } got;
    cl_uint in[64];
    cl_ulong want[32] = {0};
    for (unsigned i = 0; i < 64; i++) in[i] = noise(i);
    for (size_t g = 0; g < 32; g++)
        if (in[g] & 1) memcpy(&want[g], (char *)in + 7 * g, 7);
    run_on_noise(kernel_for_test(source, ""), (Range){.global = {32}}, 0, &got, sizeof got);
    EXPECT_EACH(got.wholes, 32, want[i]);
    EXPECT_EACH(got.bytes, 32 * 7, in[i / 7] & 2 ? want[i / 7] >> i % 7 * 8 : 0);
}

// Without mask registers, a masked store to local memory writes back what its idle lanes read: here, the next array.
PROCESS_TEST(a_masked_store_spares_the_next_local_array, "WEFTCL_ISA=x86-64-v3") {
    start_opencl();
    const char *source = NOISY_KERNEL({
        local uint a[4], b[4], c[4];
        uint l = get_local_id(0), v = in[l];
        if (l < 4) c[l] = 3 * v, b[l] = 2 * v, a[l] = v;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < 4) out[l] = a[3 - l], out[4 + l] = b[3 - l], out[8 + l] = c[3 - l];
    });
    cl_kernel kernel = kernel_for_test(source, "");
    cl_uint got[12];
    run_on_noise(kernel, (Range){.global = {16}, .local = {16}}, 0, got, sizeof got);
    EXPECT_EACH(got, 12, (i / 4 + 1) * noise(3 - i % 4));
}

// LLVM knows that the indices are small, and so extracts them from their vector two at a time.
PROCESS_TEST(a_private_structure_is_copied_to_a_varying_place, "WEFTCL_WIDTH=4") {
    start_opencl();
    const char *source = NOISY_KERNEL({
        typedef struct {
            uchar tag;
            uint word;
            ushort halves[3];
            uchar bytes[5];
            ulong wide;
            ushort2 pair;
        } Record;
        size_t g = get_global_id(0);
        Record r[2] = {{0}};
        r[1].word = g;
        r[0].halves[1] = in[g];
        r[in[g] & 1] = r[1];
        for (int k = 0; k < 2; k++) out[g] = out[g] * 3 + r[k].word + r[k].halves[n] + r[k].bytes[g % 5] + r[k].pair.y;
    });
    cl_uint got[64];
    run_on_noise(kernel_for_test(source, ""), (Range){.global = {64}}, 1, got, sizeof got);
    EXPECT_EACH(got, 64, noise(i) & 1 ? 3 * (noise(i) & 0xffff) + i : 4 * i);
}

// The first store is at a whole word, and the second may or may not be.
TEST(bytes_are_stored_in_a_private_array_of_words) {
    const char *source = NOISY_KERNEL({
        size_t g = get_global_id(0);
        uint aligned[8] = {0}, skewed[8] = {0};
        uchar8 bytes = as_uchar8((uint2)(in[g], g));
        vstore8(bytes, n, (uchar *)(aligned + 1));
        vstore8(bytes, 0, (uchar *)skewed + n * 2);
        out[g] = aligned[2 * n + 1] + 3 * vload4(2 * n, (uchar *)(aligned + 2)).x + skewed[n / 2];
    });
    cl_kernel kernel = kernel_for_test(source, "");
    for (cl_uint n = 0; n < 3; n++) {
        cl_uint got[64];
        run_on_noise(kernel, (Range){.global = {64}}, n, got, sizeof got);
        EXPECT_EACH(got, 64, (cl_uint)(noise(i) + 3 * i + (noise(i) << n % 2 * 16)));
    }
}

TEST(a_histogram_counts_every_byte) {
    const char *source = NOISY_KERNEL({
        local uint bins[256];
        uint l = get_local_id(0);
        bins[l] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint row = 0; row < n; row++) atomic_inc(&bins[((global const uchar *)in)[row * 256 + l]]);
        atomic_add(&bins[in[l] >> 24], 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[l] = bins[l];
    });
    cl_uint got[256], want[256] = {0};
    for (unsigned i = 0; i < 3 * 256; i++) want[noise(i / 4) >> i % 4 * 8 & 0xff]++;
    for (unsigned i = 0; i < 256; i++) want[noise(i) >> 24] += 2;
    run_on_noise(kernel_for_test(source, ""), (Range){.global = {256}, .local = {256}}, 3, got, sizeof got);
    EXPECT_EACH(got, 256, want[i]);
}
