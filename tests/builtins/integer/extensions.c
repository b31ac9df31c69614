// Tests the extensions that add integer functions: bit fields, dot products of bytes and AMD's media functions, against
// bit-by-bit and byte-by-byte models. It also covers optimisation hints and the kernel clock.
#include "tests/harness/expressions.h"
#include "tests/harness/test.h"

static Wide field(Wide x, int offset, int count, bool is_signed) {
    Wide bits = x >> offset & (((Wide)1 << count) - 1);
    return is_signed && count && bits >> (count - 1) ? bits - ((Wide)1 << count) : bits;
}

static Wide inserted(Wide x, Wide y, int offset, int count) {
    return x ^ (field(x, offset, count, false) ^ field(y, 0, count, false)) << offset;
}

static Wide reversed(Wide x, int bits) {
    Wide result = 0;
    for (int bit = 0; bit < bits; bit++) result = 2 * result + (x >> bit & 1);
    return result;
}

static void check_fields(const ScalarType *type, int size) {
    Expressions *expressions = begin_expressions(type, size);
    const int places[][2] = {{0, 0}, {0, type->bits},     {type->bits, 0},
                             {3, 4}, {5, type->bits - 5}, {type->bits - 1, 1}};
    for (size_t p = 0; p < COUNT(places); p++) {
        int offset = places[p][0], count = places[p][1];
        char text[80];
        snprintf(text, sizeof text, "bitfield_insert(x, y, %d, %d)", offset, count);
        INTEGER(text, inserted(x, y, offset, count));
        snprintf(text, sizeof text, "bitfield_extract_signed(x, %d, %d)", offset, count);
        INTEGER(text, field(x, offset, count, true));
        snprintf(text, sizeof text, "bitfield_extract_unsigned(x, %d, %d)", offset, count);
        INTEGER(text, field(x, offset, count, false));
    }
    INTEGER("bit_reverse(x)", reversed(x, type->bits));
    INTEGER("popcnt(x)", __builtin_popcountll(field(x, 0, type->bits, false)));
    check_expressions(expressions);
}

TEST(bit_fields) {
    for (int t = 0; t < INTEGER_TYPES; t++) check_fields(&scalar_types[t], t % 4 == 0 || t % 4 == 3 ? 1 : 3);
}

static const ScalarType int_type = {"int", 32, true, false}, uint_type = {"uint", 32, false, false};

static Wide dot(Wide x, bool is_x_signed, Wide y, bool is_y_signed) {
    Wide sum = 0;
    for (int bit = 0; bit < 32; bit += 8) sum += field(x, bit, 8, is_x_signed) * field(y, bit, 8, is_y_signed);
    return sum;
}

static Wide clamped(Wide x, Wide low, Wide high) { return x < low ? low : x > high ? high : x; }
static Wide lesser(Wide x, Wide y) { return x < y ? x : y; }
static Wide greater(Wide x, Wide y) { return x > y ? x : y; }

TEST(dot_products) {
    const ScalarType *type = &uint_type;
    Expressions *expressions = begin_expressions(type, 1);
    INTEGER("dot_4x8packed_uu_uint(x, y)", dot(x, false, y, false));
    INTEGER("dot_4x8packed_ss_int(x, y)", dot(x, true, y, true));
    INTEGER("dot_4x8packed_us_int(x, y)", dot(x, false, y, true));
    INTEGER("dot(as_char4(x), as_uchar4(y))", dot(x, true, y, false));
    INTEGER("dot_acc_sat(as_uchar4(x), as_uchar4(y), z)", lesser(dot(x, false, y, false) + z, UINT32_MAX));
    INTEGER("dot_acc_sat_4x8packed_su_int(x, y, as_int(z))",
            clamped(dot(x, true, y, false) + (int32_t)z, INT32_MIN, INT32_MAX));
    check_expressions(expressions);
}

static Wide distances(Wide x, Wide y, int bits, bool skips_zeros) {
    Wide sum = 0;
    for (int bit = 0; bit < 32; bit += bits) {
        Wide a = field(x, bit, bits, false), b = field(y, bit, bits, false);
        if (b || !skips_zeros) sum += greater(a - b, b - a);
    }
    return sum;
}

static Wide averages(Wide x, Wide y, Wide z) {
    Wide result = 0;
    for (int bit = 0; bit < 32; bit += 8)
        result |= (field(x, bit, 8, false) + field(y, bit, 8, false) + field(z, bit, 1, false)) / 2 << bit;
    return result;
}

static void check_media(const ScalarType *type, int size) {
    Expressions *expressions = begin_expressions(type, size);
    INTEGER("amd_min3(x, y, z)", lesser(x, lesser(y, z)));
    INTEGER("amd_max3(x, y, z)", greater(x, greater(y, z)));
    INTEGER("amd_median3(x, y, z)", clamped(x, lesser(y, z), greater(y, z)));
    INTEGER("amd_bfe(x, as_uint#(y), as_uint#(z))", field(x, y & 31, lesser(z & 31, 32 - (y & 31)), type->is_signed));
    if (!type->is_signed) {
        INTEGER("amd_bitalign(x, y, z)", (x << 32 | y) >> (z & 31));
        INTEGER("amd_bytealign(x, y, z)", (x << 32 | y) >> 8 * (z & 3));
        INTEGER("amd_lerp(x, y, z)", averages(x, y, z));
        INTEGER("amd_sad(x, y, z)", z + distances(x, y, 8, false));
        INTEGER("amd_sadhi(x, y, z)", z + (distances(x, y, 8, false) << 16));
        INTEGER("amd_msad(x, y, z)", z + distances(x, y, 8, true));
        INTEGER("amd_sadw(x, y, z)", z + distances(x, y, 16, false));
        INTEGER("amd_sadd(x, y, z)", z + distances(x, y, 32, false));
        INTEGER("amd_bfm(x, y)", field(-1, 0, x & 31, false) << (y & 31));
        INTEGER("convert_uint#(amd_unpack2(x))", field(x, 16, 8, false));
    }
    if (size == 1 && !type->is_signed) {
        INTEGER("amd_pack((float4)(amd_unpack0(x), amd_unpack1(x), 256 + amd_unpack2(x), amd_unpack3(x) + 0.9f))", x);
        INTEGER("amd_sad4((uint4)(x, y, 0, 1), (uint4)(y, z, 2, 0), z)",
                z + 3 + distances(x, y, 8, false) + distances(y, z, 8, false));
    }
    check_expressions(expressions);
}

static Wide windows(Wide x, Wide y, Wide z, bool skips_zeros) {
    Wide result = 0;
    for (int i = 0; i < 4; i++)
        result |= field(distances(x >> 8 * i, y, 8, skips_zeros) + (z >> 16 * i), 0, 16, false) << 16 * i;
    return result;
}

TEST(media_functions) {
    check_media(&int_type, 1);
    check_media(&uint_type, 1);
    check_media(&uint_type, 4);
    const ScalarType *type = &(ScalarType){"ulong", 64, false, false};
    Expressions *expressions = begin_expressions(type, 2);
    INTEGER("amd_qsad(x, convert_uint#(y), z)", windows(x, y, z, false));
    INTEGER("amd_mqsad(x, convert_uint#(y), z)", windows(x, y, z, true));
    check_expressions(expressions);
}

TEST(hints_change_no_value) {
    const ScalarType *type = &uint_type;
    Expressions *expressions = begin_expressions(type, 1);
    INTEGER("__builtin_expect(x > y, 0) ? x / 3 : y", x > y ? x / 3 : y);
    INTEGER("x > y ? (__builtin_assume(x != 0), z % x) : 7", x > y ? z % x : 7);
    check_expressions(expressions);
}

TEST(clocks_advance_across_work_and_barriers) {
    const char *source = SOURCE(kernel void k(global ulong4 * out) {
        local ulong latest;
        ulong first = clock_read_sub_group();
        for (int i = 0; i < 10000; i++) ((volatile global ulong *)out)[4 * get_global_id(0)] = i;
        if (get_local_id(0) == get_local_size(0) - 1) latest = clock_read_work_group();
        barrier(CLK_LOCAL_MEM_FENCE);
        uint2 halves = clock_read_hilo_device();
        out[get_global_id(0)] = (ulong4)(first, latest, upsample(halves.hi, halves.lo), clock_read_device());
    });
    cl_ulong4 got[100];
    cl_kernel kernel = build_kernel(source, "");
    run_kernel(kernel, COUNT(got), 50, got, sizeof got);
    for (size_t i = 0; i < COUNT(got); i++)
        assert_true(got[i].s[0] < got[i].s[2] && got[i].s[1] <= got[i].s[2] && got[i].s[2] <= got[i].s[3]);
    assert_int_equal(DEVICE_INFO(cl_bitfield, CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR), 7);
    OK(clReleaseKernel(kernel));
}
