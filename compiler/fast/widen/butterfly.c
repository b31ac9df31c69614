// Widens accesses of the form a[x ^ k] with a uniform k, which sorting networks and FFTs make. The lanes of each
// register then touch one aligned run of elements, in another order. So a plain vector access and a permutation replace
// the gather or scatter. The same permutation serves loads and stores, since it is its own inverse.
#include "compiler/fast/widen/access.h"
#include "compiler/ir/address.h"

bool may_be_butterfly(const Access *access, const LaneAddresses *addresses) {
    const Widener *w = access->w;
    if (!w->target->has_permutation || w->width < w->target->vector_bits / 32 || access->size != 4 ||
        access->stride != 4)
        return false;
    if (addresses->scale != 4 || element_bits(LLVMTypeOf(addresses->lanes)) != 32) return false;
    Address address = split_address(w->analysis->layout, pointer_of(access->instruction), MODULO_32_BITS);
    for (unsigned i = 0; i < address.count; i++)
        if (opcode_of(address.terms[i].value) == LLVMXor && shape(w, address.terms[i].value).stride) return true;
    return false;
}

// Gives the lanes whose address fits the pattern that lane 0 sets. Unless this thread owns the memory, an idle lane
// never fits, since its element must not be touched.
Value lanes_in_butterfly(const Access *access, const LaneAddresses *addresses) {
    Widener *w = access->w;
    Value keys = LLVMBuildXor(w->b, addresses->lanes, constant_ramp(LLVMTypeOf(addresses->lanes), 1), "");
    Value fitting = LLVMBuildICmp(w->b, LLVMIntEQ, keys, build_slice(w->b, keys, 0, 0, w->width), "");
    return access->is_thread_owned ? LLVMBuildFreeze(w->b, fitting, "") : active_where(w, fitting);
}

Value access_butterfly(const Access *access, const LaneAddresses *addresses) {
    Widener *w = access->w;
    Builder b = w->b;
    unsigned length = w->target->vector_bits / 32, count = w->width / length;
    Type type = LLVMVectorType(access->type, length), integers = LLVMVectorType(integer_type(b, 32), length);
    Value key = LLVMBuildExtractElement(b, addresses->lanes, constant32(b, 0), "");
    Value order = build_slice(b, addresses->lanes, 0, 1, length), pieces[count];
    for (unsigned i = 0; i < count; i++) {
        Value start = LLVMBuildAnd(b, LLVMBuildXor(b, key, constant32(b, (int64_t)i * length), ""),
                                   constant32(b, -(int64_t)length), "");
        Value pointer = address_from(w, addresses, start);
        if (!access->is_store) {
            pieces[i] = target_build_permutation(b, access_load(access, type, pointer), order);
            continue;
        }
        Value piece = target_build_permutation(b, build_slice(b, access->stored, (int)(i * length), 1, length), order);
        if (w->mask && access->is_thread_owned) {
            Value active = LLVMBuildSExt(b, build_slice(b, w->mask, (int)(i * length), 1, length), integers, "");
            active =
                LLVMBuildICmp(b, LLVMIntSLT, target_build_permutation(b, active, order), LLVMConstNull(integers), "");
            access_store_blended(access, active, piece, pointer);
        } else {
            access_store(access, piece, pointer);
        }
    }
    return access->is_store ? NULL : build_concatenation(b, pieces, count);
}
