// Tests the sub-group extensions (arithmetic, shuffles, votes, and Intel's block reads and writes) against a model, at
// each size that a kernel can require, and with some work-items inactive.
#include "tests/harness/expressions.h"
#include "tests/harness/test.h"

enum { GROUP = 64 + 11, ITEMS = 2 * GROUP, MOST_ROWS = 64 };
static const int64_t UNSPECIFIED = INT64_MIN + 1;

// The lanes of one sub-group, and the one whose result is wanted.
typedef struct {
    const ScalarType *type;
    int size, count, lane;
    const int64_t *x;
    const cl_int *is_active;
} Lanes;

typedef struct {
    const char *text;
    int64_t (*model)(const Lanes *lanes, int detail);
    int detail;
} Row;

static int64_t wrapped(const ScalarType *type, int64_t value) {
    return type->is_real ? value : (int64_t)integer_from_bits(type, (uint64_t)value);
}

static bool is_less(const ScalarType *type, int64_t a, int64_t b) {
    return type->is_signed || type->is_real ? a < b : (uint64_t)a < (uint64_t)b;
}

static int64_t factor_of(const Lanes *lanes, int lane) { return lanes->x[lane] == 7 ? 2 : lanes->x[lane] & 1 ? -1 : 1; }

static int64_t fold(const Lanes *lanes, int operation, int first, int end) {
    const ScalarType *type = lanes->type;
    int64_t highest = type->is_real ? INT64_MAX : (int64_t)highest_of(type);
    int64_t lowest = type->is_real ? INT64_MIN : (int64_t)lowest_of(type);
    int64_t result = operation == '<' ? highest : operation == '>' ? lowest : operation == '&' ? -1 : operation == '*';
    for (int lane = first; lane < end && lane < lanes->count; lane++) {
        if (!lanes->is_active[lane]) continue;
        int64_t x = lanes->x[lane];
        switch (operation) {
        case '+': result += x; break;
        case '*': result *= factor_of(lanes, lane); break;
        case '&': result &= x; break;
        case '|': result |= x; break;
        case '^': result ^= x; break;
        case 'p': result ^= x > 3; break;
        case '<': result = is_less(type, x, result) ? x : result; break;
        default: result = is_less(type, result, x) ? x : result;
        }
    }
    return wrapped(type, result);
}

static int64_t reduced(const Lanes *lanes, int operation) { return fold(lanes, operation, 0, lanes->size); }
static int64_t before(const Lanes *lanes, int operation) { return fold(lanes, operation, 0, lanes->lane); }
static int64_t up_to(const Lanes *lanes, int operation) { return fold(lanes, operation, 0, lanes->lane + 1); }
static int64_t in_four(const Lanes *lanes, int operation) {
    return fold(lanes, operation, lanes->lane & ~3, (lanes->lane | 3) + 1);
}

static int64_t from(const Lanes *lanes, int lane) {
    return lane >= 0 && lane < lanes->count && lanes->is_active[lane] ? lanes->x[lane] : UNSPECIFIED;
}

static int64_t shifted(const Lanes *lanes, int delta) { return from(lanes, lanes->lane + delta); }
static int64_t flipped(const Lanes *lanes, int mask) { return from(lanes, lanes->lane ^ mask); }
static int64_t rotated(const Lanes *lanes, int delta) { return from(lanes, (lanes->lane + delta) & (lanes->size - 1)); }
static int64_t chased(const Lanes *lanes, int mask) { return from(lanes, (int)lanes->x[lanes->lane] & mask); }
static int64_t rotated_in_four(const Lanes *lanes, int delta) {
    return from(lanes, (lanes->lane & ~3) + ((lanes->lane + delta) & 3));
}

// The model of Intel's shuffles of two values, the second of which is x + 1.
static int64_t shifted_through_two(const Lanes *lanes, int delta) {
    int64_t x = rotated(lanes, delta);
    bool is_beyond = lanes->lane + delta < 0 || lanes->lane + delta >= lanes->size;
    return x == UNSPECIFIED ? x : wrapped(lanes->type, x + is_beyond);
}

static uint64_t ballot(const Lanes *lanes, bool odd_only) {
    uint64_t bits = 0;
    for (int lane = 0; lane < lanes->count; lane++)
        bits |= (uint64_t)(lanes->is_active[lane] && (!odd_only || lanes->x[lane] & 1)) << lane;
    return bits;
}

static int64_t voted(const Lanes *lanes, int question) {
    uint64_t active = ballot(lanes, false), odd = ballot(lanes, true), own = 1ULL << lanes->lane;
    uint64_t all = UINT64_MAX >> (64 - lanes->size);
    switch (question) {
    case 'b': return (int64_t)odd;
    case 'e': return lanes->lane == __builtin_ctzll(active);
    case 'f': return lanes->x[__builtin_ctzll(active)];
    case '=': return odd == active || !odd;
    case 'a': return odd == active;
    case 'o': return odd != 0;
    case 'i': return (odd & own) != 0;
    case '#': return lanes->size;
    case '<': return __builtin_popcountll(odd & (own - 1));
    case '[': return __builtin_popcountll(odd & (own | (own - 1)));
    case 'l': return __builtin_ctzll(active);
    case 'm': return 63 - __builtin_clzll(active);
    case 'L': return (int64_t)(own | (own - 1));
    default: return (int64_t)(all & ~(own | (own - 1)));
    }
}

#define FORMS(name, operand, operation)                                                                                \
    {"sub_group_non_uniform_reduce_" name "(" operand ")", reduced, operation},                                        \
        {"sub_group_non_uniform_scan_exclusive_" name "(" operand ")", before, operation},                             \
        {"sub_group_non_uniform_scan_inclusive_" name "(" operand ")", up_to, operation}, {                            \
        "sub_group_clustered_reduce_" name "(" operand ", 4)", in_four, operation                                      \
    }

static const Row rows_of_any_type[] = {
    FORMS("add", "x", '+'),
    FORMS("mul", "(T)(x == 7 ? 2 : odd ? -1 : 1)", '*'),
    FORMS("min", "x", '<'),
    FORMS("max", "x", '>'),
    {"sub_group_clustered_reduce_add(x, four)", in_four, '+'},
    {"sub_group_shuffle(x, (int)x & 3)", chased, 3},
    {"sub_group_shuffle_xor(x, 3)", flipped, 3},
    {"sub_group_shuffle_up(x, 2)", shifted, -2},
    {"sub_group_shuffle_down(x, four - 1)", shifted, 3},
    {"sub_group_rotate(x, -3)", rotated, -3},
    {"sub_group_clustered_rotate(x, 5, 4)", rotated_in_four, 5},
    {"sub_group_non_uniform_broadcast((V)(0, 0, x), 2).z", from, 2},
    {"sub_group_broadcast_first(x)", voted, 'f'},
    {"sub_group_non_uniform_all_equal((T)odd) != 0", voted, '='},
    {"intel_sub_group_shuffle_xor(x, 1)", flipped, 1},
    {"intel_sub_group_shuffle((V)(0, x, 0), 2).y", from, 2},
    {"intel_sub_group_shuffle_down((V)(0, 0, x), (V)((T)(x + 1)), 3).z", shifted_through_two, 3},
    {"intel_sub_group_shuffle_down(x, (T)(x + 1), 3)", shifted_through_two, 3},
    {"intel_sub_group_shuffle_up((T)(x + 1), x, four)", shifted_through_two, -4},
};

static const Row rows_of_integers[] = {FORMS("and", "x", '&'), FORMS("or", "x", '|'), FORMS("xor", "x", '^')};

static const Row rows_of_votes[] = {
    FORMS("logical_xor", "x > 3 ? 4 : 0", 'p'),
    {"as_long(sub_group_ballot(odd).xy)", voted, 'b'},
    {"sub_group_elect() != 0", voted, 'e'},
    {"sub_group_non_uniform_all(odd) != 0", voted, 'a'},
    {"sub_group_non_uniform_any(odd) != 0", voted, 'o'},
    {"sub_group_non_uniform_reduce_logical_and(2 * odd)", voted, 'a'},
    {"sub_group_non_uniform_reduce_logical_or(2 * odd)", voted, 'o'},
    {"sub_group_inverse_ballot(sub_group_ballot(odd)) != 0", voted, 'i'},
    {"sub_group_ballot_bit_extract(sub_group_ballot(odd), get_sub_group_local_id()) != 0", voted, 'i'},
    {"sub_group_ballot_bit_count((uint4)UINT_MAX)", voted, '#'},
    {"sub_group_ballot_exclusive_scan(sub_group_ballot(odd))", voted, '<'},
    {"sub_group_ballot_inclusive_scan(sub_group_ballot(odd))", voted, '['},
    {"sub_group_ballot_find_lsb(sub_group_ballot(1))", voted, 'l'},
    {"sub_group_ballot_find_msb(sub_group_ballot(1))", voted, 'm'},
    {"as_long(get_sub_group_le_mask().xy)", voted, 'L'},
    {"as_long((get_sub_group_lt_mask() | get_sub_group_eq_mask()).xy)", voted, 'L'},
    {"as_long(get_sub_group_gt_mask().xy)", voted, 'G'},
    {"as_long((get_sub_group_ge_mask() ^ get_sub_group_eq_mask()).xy)", voted, 'G'},
};

static cl_kernel build_rows(const ScalarType *type, int size, const Row *rows, size_t count) {
    char *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    fprintf(text,
            "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\ntypedef %1$s T; typedef %1$s3 V;\n"
            "__attribute__((intel_reqd_sub_group_size(%2$d)))\n"
            "kernel void k(global long *out, global long *in, global int *is_active, uint four) {\n"
            "size_t i = get_global_id(0); T x = in[i]; int odd = in[i] & 1; if (!is_active[i]) return;\n",
            type->name, size);
    for (size_t r = 0; r < count; r++)
        fprintf(text, "out[%zu + i] = %s(%s);\n", r * ITEMS, type->is_real ? "convert_long_sat" : "", rows[r].text);
    fputs("}", text);
    fclose(text);
    cl_kernel kernel = build_kernel(source, "-Werror");
    free(source);
    return kernel;
}

static void check_rows(const ScalarType *type, int size, const Row *rows, size_t count) {
    static int64_t x[ITEMS], got[MOST_ROWS][ITEMS];
    cl_int is_active[ITEMS];
    for (int i = 0; i < ITEMS; i++) x[i] = wrapped(type, (int)(noise(i) % 23) - 9), is_active[i] = noise(i + 999) % 4;
    cl_kernel kernel = build_rows(type, size, rows, count);
    cl_mem in = make_buffer(sizeof x, x), mask = make_buffer(sizeof is_active, is_active);
    ARG(kernel, 1, in), ARG(kernel, 2, mask), ARG(kernel, 3, (cl_uint)4);
    run_kernel(kernel, ITEMS, GROUP, got, sizeof got);
    for (size_t r = 0; r < count; r++)
        for (int i = 0; i < ITEMS; i++) {
            int lane = i % GROUP % size, first = i - lane, left = GROUP - first % GROUP;
            Lanes lanes = {type, size, left < size ? left : size, lane, x + first, is_active + first};
            int64_t wanted = is_active[i] ? rows[r].model(&lanes, rows[r].detail) : 0;
            CHECK(wanted == UNSPECIFIED || got[r][i] == wanted, "%s of %s in %d lanes is %ld at item %d, not %ld",
                  rows[r].text, type->name, size, got[r][i], i, wanted);
        }
    OK(clReleaseMemObject(in)), OK(clReleaseMemObject(mask)), OK(clReleaseKernel(kernel));
}

static const int sizes[] = {4, 8, 16, 32, 64};

TEST(arithmetic_and_shuffles_of_each_type) {
    for (int t = 0; t < SCALAR_TYPES; t++) {
        int size = sizes[t % 4];
        check_rows(&scalar_types[t], size, rows_of_any_type, COUNT(rows_of_any_type));
        if (t < INTEGER_TYPES) check_rows(&scalar_types[t], size, rows_of_integers, COUNT(rows_of_integers));
    }
}

TEST(votes_at_each_size) {
    const ScalarType type = {"int", 32, true, false};
    for (size_t s = 0; s < COUNT(sizes); s++) check_rows(&type, sizes[s], rows_of_votes, COUNT(rows_of_votes));
    check_rows(&type, 64, rows_of_any_type, COUNT(rows_of_any_type));
}

TEST(a_loop_with_a_flag_serves_one_key_a_round) {
    const char *source = SOURCE(__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global int *out) {
        int key = 0x14213121 >> 4 * get_global_id(0) & 15;
        for (bool waits = true; waits;)
            if (key == sub_group_broadcast_first(key)) {
                out[get_global_id(0)] = sub_group_non_uniform_reduce_add(1);
                waits = false;
            }
    });
    const cl_int sharers[] = {4, 2, 4, 1, 4, 2, 1, 4};
    cl_int got[COUNT(sharers)];
    cl_kernel kernel = build_kernel(source, "");
    run_kernel(kernel, COUNT(got), COUNT(got), got, sizeof got);
    EXPECT_EACH(got, COUNT(got), sharers[i]);
    OK(clReleaseKernel(kernel));
}

TEST(the_required_size_is_reported) {
    size_t offered[COUNT(sizes)];
    OK(clGetDeviceInfo(device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof offered, offered, NULL));
    EXPECT_EACH(offered, COUNT(sizes), sizes[i]);
    cl_kernel kernel = build_kernel("__attribute__((intel_reqd_sub_group_size(32))) kernel void k(global int *out) {"
                                    "    *out = get_max_sub_group_size() + 100 * get_num_sub_groups(); }",
                                    "");
    size_t group = GROUP;
    cl_int got;
    run_kernel(kernel, GROUP, GROUP, &got, sizeof got);
    assert_int_equal(got, 332);
#define ASK(query) INFO(size_t, clGetKernelSubGroupInfo, kernel, device, query, sizeof group, &group)
    assert_int_equal(ASK(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL), 32);
    assert_int_equal(ASK(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE), 32);
    assert_int_equal(ASK(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE), 3);
    assert_true(INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_SPILL_MEM_SIZE_INTEL) > 0);
    OK(clReleaseKernel(kernel));
    kernel = build_kernel("kernel void k(void) {}", "");
    assert_int_equal(ASK(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL), 0);
    OK(clReleaseKernel(kernel));
    kernel = build_kernel("__attribute__((intel_reqd_sub_group_size(4))) kernel void k(void) {}", "");
    assert_int_equal(ASK(CL_KERNEL_MAX_NUM_SUB_GROUPS), DEVICE_INFO(cl_uint, CL_DEVICE_MAX_NUM_SUB_GROUPS));
    OK(clReleaseKernel(kernel));
}

TEST(intel_functions_get_eight_lanes_on_any_processor) {
    const char *source = SOURCE(
        int first(int x) { return intel_sub_group_shuffle(x, 0); } kernel void k(global int *out) {
            out[get_global_id(0)] = first(get_global_id(0));
        });
    cl_kernel kernel = build_kernel(source, "");
    size_t group = 32;
    assert_int_equal(ASK(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE), 8);
    assert_int_equal(ASK(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL), 0);
    cl_int got[64];
    run_kernel(kernel, COUNT(got), group, got, sizeof got);
    EXPECT_EACH(got, COUNT(got), i / 8 * 8);
    OK(clReleaseKernel(kernel));
}

TEST(another_size_is_a_build_error) {
    cl_program program = load_program("__attribute__((intel_reqd_sub_group_size(24))) kernel void k(void) {}");
    EXPECT(try_build(program, ""), CL_BUILD_PROGRAM_FAILURE);
    char *log = build_log(program);
    EXPECT_CONTAINS(log, "requires sub-groups of 24");
    free(log);
    OK(clReleaseProgram(program));
}

TEST(blocks_of_buffers_are_rows_of_lanes) {
    const char *source = SOURCE(__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global uint * out) {
        local ushort tile[64];
        local ushort *mine = tile + 32 * get_sub_group_id();
        intel_sub_group_block_write_us4(mine, (ushort4)(0, 100, 200, 300) + (ushort)get_local_id(0));
        barrier(CLK_LOCAL_MEM_FENCE);
        ushort2 pair = intel_sub_group_block_read_us2(mine + 8);
        intel_sub_group_block_write2(out + 16 * get_sub_group_id(), convert_uint2(pair));
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[32 + get_local_id(0)] = intel_sub_group_block_read_ul((global ulong *)out) >> 32;
    });
    cl_uint got[48];
    cl_kernel kernel = build_kernel(source, "");
    run_kernel(kernel, 16, 16, got, sizeof got);
    EXPECT_EACH(got, 32, 100 + i / 8 % 2 * 100 + i / 16 * 8 + i % 8);
    EXPECT_EACH(got + 32, 16, got[i % 8 * 2 + 1]);
    OK(clReleaseKernel(kernel));
}

TEST(blocks_of_images_count_bytes_and_stop_at_the_edges) {
    enum { WIDTH = 6, HEIGHT = 2, ROW = 4 * WIDTH };
    const char *source = SOURCE(__attribute__((intel_reqd_sub_group_size(8))) kernel void k(
        global uint * out, read_only image2d_t from, write_only image2d_t to) {
        uint4 block = intel_sub_group_block_read4(from, (int2)(-3, -1));
        intel_sub_group_block_write4(out, block);
        intel_sub_group_block_write_uc2(to, (int2)(20, 1), (uchar2)(get_local_id(0) + 1, 99));
    });
    cl_uchar pixels[HEIGHT][ROW], written[HEIGHT * ROW] = {0}, got[4][32];
    fill_with_noise(pixels, sizeof pixels, 1);
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_mem from = NEW(clCreateImage2D, context, CL_MEM_COPY_HOST_PTR, &format, WIDTH, HEIGHT, 0, pixels);
    cl_mem to = NEW(clCreateImage2D, context, CL_MEM_USE_HOST_PTR, &format, WIDTH, HEIGHT, 0, written);
    cl_kernel kernel = build_kernel(source, "");
    ARG(kernel, 1, from), ARG(kernel, 2, to);
    run_kernel(kernel, 8, 8, got, sizeof got);
    for (int y = 0; y < 4; y++)
        EXPECT_EACH(got[y], 32, pixels[y >= 2][i < 3 ? i + 1 : i - 3 < ROW ? i - 3 : ROW - 4 + (i - 3) % 4]);
    EXPECT_EACH(written, sizeof written, i >= ROW + 20 ? i - (ROW + 20) + 1 : 0);
    OK(clReleaseMemObject(from)), OK(clReleaseMemObject(to)), OK(clReleaseKernel(kernel));
}
