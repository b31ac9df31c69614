// Widens a lookup in a small constant table, such as a cipher's S-box. The whole table is held in a few registers, and
// a permutation picks each lane's entry from them. That is many times faster than a gather.
#include "compiler/fast/widen/access.h"
#include "compiler/ir/address.h"

// The table that the access reads, and its length, or null.
static Value find_table(const Access *access, unsigned *length) {
    const Widener *w = access->w;
    Value table = underlying_object(pointer_of(access->instruction));
    if (!table || !LLVMIsAGlobalVariable(table) || !LLVMIsGlobalConstant(table)) return NULL;
    uint64_t size = LLVMABISizeOfType(w->analysis->layout, LLVMGlobalGetValueType(table));
    uint64_t room = w->target->vector_registers / 4 * w->target->vector_bits / 32;
    *length = (unsigned)(size / access->size);
    return *length > 1 && size / access->size <= room && LLVMGetAlignment(table) >= access->size ? table : NULL;
}

bool reads_small_table(const Access *access, const LaneAddresses *addresses) {
    const Widener *w = access->w;
    return !access->is_store && w->target->has_permutation && w->width >= w->target->vector_bits / 32 &&
           !is_vector(access->type) && access->size <= 4 && access->alignment == access->size && addresses->base &&
           find_table(access, &(unsigned){0});
}

Value look_up_in_registers(const Access *access, const LaneAddresses *addresses) {
    Widener *w = access->w;
    Builder b = w->b;
    Type word = integer_type(b, 32), words = wide_type(w, word), entry = integer_type(b, 8 * access->size);
    unsigned length, padded = w->target->vector_bits / 32;
    Value table = find_table(access, &length);
    while (padded < length) padded *= 2;
    Value entries =
        LLVMBuildZExt(b, access_load(access, LLVMVectorType(entry, length), table), LLVMVectorType(word, length), "");
    entries = LLVMBuildFreeze(b, build_slice(b, entries, 0, 1, padded), "");

    // The access is aligned, so the base and the lanes' offsets add up to whole entries.
    Value start =
        LLVMBuildSub(b, LLVMBuildPtrToInt(b, addresses->base, word, ""), LLVMBuildPtrToInt(b, table, word, ""), "");
    Value lanes = LLVMBuildIntCast2(b, addresses->lanes, words, true, "");
    unsigned shift = (unsigned)__builtin_ctzll(access->size), lane_shift = addresses->scale % access->size ? shift : 0;
    start = LLVMBuildLShr(b, start, constant32(b, shift - lane_shift), "");
    Value indices = LLVMBuildMul(b, lanes, constant_of(words, addresses->scale >> (shift - lane_shift)), "");
    indices = LLVMBuildLShr(b, LLVMBuildAdd(b, indices, broadcast(w, start), ""), constant_of(words, lane_shift), "");
    Value found = permute_registers(w, entries, LLVMBuildFreeze(b, indices, ""));
    return LLVMBuildBitCast(b, LLVMBuildTrunc(b, found, wide_type(w, entry), ""), wide_type(w, access->type), "");
}
