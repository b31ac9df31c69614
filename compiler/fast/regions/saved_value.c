// Saves and restores values across barriers. An aggregate is taken apart, and each scalar or vector in it gets an array
// with one element for each lane, so that a packet moves it with one contiguous access. For four lanes, {i8, i1} is
//
//     i8 i8 i8 i8 | i32 i32 i32 i32
//
// stored_type decides the size of every element, and nothing else does.
#include "compiler/fast/regions/saved_value.h"

#include "compiler/fast/packets/frame.h"

// Booleans, and other integers that are not whole bytes, are widened to the 32 bits that a lane of a mask has.
static Type stored_type(Builder b, Type type) {
    unsigned bits = element_bits(type);
    assert(bits && "the type has a known size");
    return bits % 8 ? with_elements(type, integer_type(b, round_up(bits, 32))) : type;
}

uint64_t saved_size(Builder b, Type type) {
    if (!is_aggregate(type)) return bytes_of(stored_type(b, type));
    uint64_t size = 0;
    for (unsigned i = 0; i < count_fields(type); i++) size += saved_size(b, field_of(type, i));
    return size;
}

static Value own_element(Builder b, Type type, Value slot, unsigned copies) {
    return copies == 1 ? slot : build_lane_address(b, slot, saved_size(b, type));
}

static Value slot_after(Builder b, Type type, Value slot, unsigned copies) {
    return build_field(b, slot, (int64_t)(saved_size(b, type) * copies));
}

void build_save(Builder b, Value value, Value slot, unsigned copies) {
    Type type = LLVMTypeOf(value);
    if (!is_aggregate(type)) {
        build_store(b, LLVMBuildSExtOrBitCast(b, value, stored_type(b, type), ""), own_element(b, type, slot, copies),
                    1);
        return;
    }
    for (unsigned i = 0; i < count_fields(type); i++) {
        build_save(b, LLVMBuildExtractValue(b, value, i, ""), slot, copies);
        slot = slot_after(b, field_of(type, i), slot, copies);
    }
}

Value build_restore(Builder b, Type type, Value slot, unsigned copies) {
    if (!is_aggregate(type)) {
        Type stored = stored_type(b, type);
        Value loaded = build_load(b, stored, own_element(b, type, slot, copies), 1);
        if (element_bits(type) == 1) return LLVMBuildICmp(b, LLVMIntSLT, loaded, LLVMConstNull(stored), "");
        return LLVMBuildTruncOrBitCast(b, loaded, type, "");
    }
    Value whole = LLVMGetPoison(type);
    for (unsigned i = 0; i < count_fields(type); i++) {
        whole = LLVMBuildInsertValue(b, whole, build_restore(b, field_of(type, i), slot, copies), i, "");
        slot = slot_after(b, field_of(type, i), slot, copies);
    }
    return whole;
}
