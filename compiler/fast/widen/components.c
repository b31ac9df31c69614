// Converts between the two layouts of a widened OpenCL vector. For a float2 in four lanes they are
//
//     lanes end to end, as in memory      x0 y0 x1 y1 x2 y2 x3 y3
//     one value for each component        x0 x1 x2 x3    y0 y1 y2 y3
#include "compiler/fast/widen/widener.h"

// The components of a short vector come and go by shifts, which cost less than shuffles of bytes.
static Type packed_type(const Widener *w, Type type) {
    unsigned bytes = bytes_of(type);
    bool packs = is_integer(element_of(type)) && element_bits(type) >= 8 && (bytes == 2 || bytes == 4);
    return packs && length_of(type) > 1 ? wide_type(w, integer_type(w->b, 8 * bytes)) : NULL;
}

// By itself, the back end finds no short way to transpose 32-bit components, four or more.
static bool transposes_in_quads(const Widener *w, Type type) {
    return length_of(type) % 4 == 0 && element_bits(type) == 32 && w->width >= w->target->vector_bits / 32;
}

// Alternates runs of `run` elements from the low or high half of each quad of two vectors.
static Value unpack(Builder b, Value first, Value second, unsigned run, unsigned half) {
    unsigned length = length_of(LLVMTypeOf(first));
    int indices[length];
    for (unsigned i = 0; i < length; i++)
        indices[i] = (int)(i / run % 2 * length + i / 4 * 4 + 2 * half + (run == 1 ? i % 4 / 2 : i % 2));
    return build_shuffle(b, first, second, indices, length);
}

// One row of the transposes of the 4 by 4 matrices that the quads of four vectors make.
static Value transposed_row(Builder b, const Value rows[4], unsigned row) {
    return unpack(b, unpack(b, rows[0], rows[1], 1, row / 2), unpack(b, rows[2], rows[3], 1, row / 2), 2, row % 2);
}

Value extract_component(Widener *w, Type type, Value vector, unsigned index) {
    Builder b = w->b;
    Type packed = packed_type(w, type);
    if (packed) {
        Value shifted = LLVMBuildLShr(b, LLVMBuildBitCast(b, vector, packed, ""),
                                      constant_of(packed, (int64_t)index * element_bits(type)), "");
        return LLVMBuildTrunc(b, shifted, wide_type(w, element_of(type)), "");
    }
    if (!transposes_in_quads(w, type)) return build_slice(b, vector, (int)index, (int)length_of(type), w->width);
    Value rows[4];
    int indices[w->width];
    for (unsigned row = 0; row < 4; row++) {
        for (unsigned i = 0; i < w->width; i++)
            indices[i] = (int)(length_of(type) * (i / 4 * 4 + row) + index / 4 * 4 + i % 4);
        rows[row] = build_shuffle(b, vector, NULL, indices, w->width);
    }
    return transposed_row(b, rows, index % 4);
}

Value interleave_components(Widener *w, Type type, const Value *components) {
    Builder b = w->b;
    unsigned length = length_of(type), width = w->width;
    Type packed = packed_type(w, type);
    if (packed) {
        Value whole = LLVMConstNull(packed);
        for (unsigned i = 0; i < length; i++) {
            Value part = LLVMBuildZExt(b, LLVMBuildFreeze(b, components[i], ""), packed, "");
            whole = LLVMBuildOr(b, LLVMBuildShl(b, part, constant_of(packed, (int64_t)i * element_bits(type)), ""),
                                whole, "");
        }
        return LLVMBuildBitCast(b, whole, wide_type(w, type), "");
    }
    if (transposes_in_quads(w, type)) {
        unsigned quads = length / 4;
        Value rows[length], pieces[width * quads];
        for (unsigned row = 0; row < length; row++) rows[row] = transposed_row(b, components + (row & ~3u), row % 4);
        for (unsigned i = 0; i < width * quads; i++)
            pieces[i] = build_slice(b, rows[i % quads * 4 + i / quads % 4], (int)(i / quads / 4 * 4), 1, 4);
        return build_concatenation(b, pieces, width * quads);
    }
    int indices[length * width];
    for (unsigned i = 0; i < length * width; i++) indices[i] = (int)(i % length * width + i / length);
    return build_shuffle(b, build_concatenation(b, components, length), NULL, indices, length * width);
}
