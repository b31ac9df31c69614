// Chooses sample operands for each scalar type, and generates and runs the kernel that evaluates a list of expressions
// on them.
#include "tests/harness/expressions.h"

#include "tests/harness/test.h"

#include <inttypes.h>
#include <math.h>

const ScalarType scalar_types[SCALAR_TYPES] = {
    {"char", 8, true, false},  {"uchar", 8, false, false}, {"short", 16, true, false}, {"ushort", 16, false, false},
    {"int", 32, true, false},  {"uint", 32, false, false}, {"long", 64, true, false},  {"ulong", 64, false, false},
    {"float", 32, true, true}, {"double", 64, true, true}, {"half", 16, true, true},
};

__int128 highest_of(const ScalarType *type) { return ((__int128)1 << (type->bits - type->is_signed)) - 1; }
__int128 lowest_of(const ScalarType *type) { return type->is_signed ? -highest_of(type) - 1 : 0; }

__int128 integer_from_bits(const ScalarType *type, uint64_t bits) {
    __int128 value = bits & UINT64_MAX >> (64 - type->bits);
    return value > highest_of(type) ? value - ((__int128)1 << type->bits) : value;
}

typedef union {
    uint64_t bits;
    _Float16 half;
    float single;
    double twice;
} Real;

long double value_from_bits(const ScalarType *type, uint64_t bits) {
    if (!type->is_real) return (long double)integer_from_bits(type, bits);
    Real real = {bits};
    return type->bits == 16 ? real.half : type->bits == 32 ? real.single : real.twice;
}

uint64_t bits_of_real(const ScalarType *type, long double value) {
    Real real = {0};
    if (type->bits == 16)
        real.half = (_Float16)value;
    else if (type->bits == 32)
        real.single = (float)value;
    else
        real.twice = (double)value;
    return real.bits;
}

uint64_t sample_bits(const ScalarType *type, int operand, size_t sample) {
    uint32_t seed = (sample * 3 + operand) * 4;
    uint64_t any = (uint64_t)noise(seed) << 32 | noise(seed + 1);
    uint32_t kind = noise(seed + 2) % 8;
    int nudge = (int)(any % 5) - 2;
    int power = (int)(noise(seed + 3) % (type->is_real ? 96 : type->bits + 1));
    bool negative = any >> 63;
    if (kind == 0) return any;
    if (!type->is_real) {
        uint64_t edge = kind == 1 ? any >> power % 64 : (uint64_t)((__int128)1 << power) + nudge;
        return negative ? -edge : edge;
    }
    static const long double specials[] = {0, INFINITY, NAN, 0x1p-149, 0x1p-150, 0x1p-1074, 0x1p128, 65504, 65520};
    long double value = ldexpl(1, power - 28);
    if (kind == 1) value = specials[power % COUNT(specials)];
    if (kind == 2) value = (long double)(any >> 8 & 511) + 0.5L;
    if (kind == 3) value = ldexpl((long double)(any >> 8 & 4095), power / 2 - 38);
    return bits_of_real(type, negative ? -value : value) + (any & 64 ? 0 : nudge);
}

Expressions *begin_expressions(const ScalarType *type, int size) {
    Expressions *expressions = calloc(1, sizeof *expressions);
    expressions->type = type;
    expressions->size = size;
    return expressions;
}

uint64_t *add_expression(Expressions *expressions, char *text) {
    assert_true(expressions->count < MAX_EXPRESSIONS);
    expressions->texts[expressions->count] = text;
    return expressions->wanted[expressions->count++];
}

static void write_sized(FILE *source, const char *text, int size) {
    for (; *text; text++)
        if (*text != '#')
            fputc(*text, source);
        else if (size > 1)
            fprintf(source, "%d", size);
}

static cl_kernel build_expressions(const Expressions *expressions) {
    char *text;
    size_t length;
    int size = expressions->size;
    FILE *source = open_memstream(&text, &length);
    fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", source);
    fputs("#define vload(i, p) (p)[i]\n#define vstore(value, i, p) (p)[i] = value\n", source);
    fprintf(source, "enum { SAMPLES = %d };\nkernel void k(global ulong *out, global %s *in) {\n", SAMPLES,
            expressions->type->name);
    fprintf(source, "size_t i = get_global_id(0);\n%s", expressions->type->name);
    write_sized(source, "# x = vload#(i, in), y = vload#(i, in + SAMPLES), z = vload#(i, in + 2 * SAMPLES);\n", size);
    for (size_t row = 0; row < expressions->count; row++) {
        write_sized(source, "vstore#(convert_ulong#(", size);
        write_sized(source, expressions->texts[row], size);
        fprintf(source, "), i, out + %zu * SAMPLES);\n", row);
    }
    fputs("}", source);
    fclose(source);
    cl_kernel kernel = build_kernel(text, "");
    free(text);
    return kernel;
}

static cl_mem make_operands(const ScalarType *type) {
    static char bytes[sizeof(uint64_t[3][SAMPLES])];
    size_t size = type->bits / 8;
    for (int operand = 0; operand < 3; operand++)
        for (size_t sample = 0; sample < SAMPLES; sample++) {
            uint64_t bits = sample_bits(type, operand, sample);
            memcpy(bytes + ((size_t)operand * SAMPLES + sample) * size, &bits, size);
        }
    return make_buffer(size * 3 * SAMPLES, bytes);
}

void check_expressions(Expressions *expressions) {
    static uint64_t got[MAX_EXPRESSIONS][SAMPLES];
    const ScalarType *type = expressions->type;
    cl_kernel kernel = build_expressions(expressions);
    cl_mem operands = make_operands(type);
    ARG(kernel, 1, operands);
    run_kernel(kernel, SAMPLES / expressions->size, 0, got, expressions->count * sizeof *got);
    for (size_t row = 0; row < expressions->count; row++) {
        for (size_t i = 0; i < SAMPLES; i++)
            CHECK(got[row][i] == expressions->wanted[row][i],
                  "%s on %d of %s is %#" PRIx64 ", not %#" PRIx64 ", for %.21Lg, %.21Lg, %.21Lg",
                  expressions->texts[row], expressions->size, type->name, got[row][i], expressions->wanted[row][i],
                  value_from_bits(type, sample_bits(type, 0, i)), value_from_bits(type, sample_bits(type, 1, i)),
                  value_from_bits(type, sample_bits(type, 2, i)));
        free(expressions->texts[row]);
    }
    OK(clReleaseMemObject(operands));
    OK(clReleaseKernel(kernel));
    free(expressions);
}
