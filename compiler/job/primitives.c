// Builds calls of the convergence primitives, and encodes a lane primitive's kind and operands for the driver, which
// carries it out when the work-items are not together in one vector.
#include "compiler/job/primitives.h"

#include <string.h>

void build_convergence_point(Builder b, const char *name) {
    Value primitive = callee_of(build_call_by_name(b, name, LLVMVoidTypeInContext(LLVMGetBuilderContext(b)), NULL, 0));
    add_attribute(primitive, "convergent", 0);
    add_attribute(primitive, "nounwind", 0);
    add_attribute(primitive, "willreturn", 0);
}

WeftLaneCallKind lane_call_kind_of(Value primitive) {
    static const char *const prefixes[] = {[WEFT_LANE_CALL_BALLOT] = BALLOT_PRIMITIVE,
                                           [WEFT_LANE_CALL_SHUFFLE] = SHUFFLE_PREFIX,
                                           [WEFT_LANE_CALL_REDUCE] = REDUCE_PREFIX,
                                           [WEFT_LANE_CALL_SCAN] = SCAN_PREFIX};
    for (WeftLaneCallKind kind = WEFT_LANE_CALL_BALLOT; kind < COUNT_OF(prefixes); kind++)
        if (strncmp(name_of(primitive), prefixes[kind], strlen(prefixes[kind])) == 0) return kind;
    return WEFT_LANE_CALL_NOTHING;
}

WeftLaneType lane_type_of(Type type) {
    if (is_integer(type)) return element_bits(type) == 64 ? WEFT_LANE_ULONG : WEFT_LANE_UINT;
    return element_bits(type) == 64 ? WEFT_LANE_DOUBLE : WEFT_LANE_FLOAT;
}

Value build_lane_bits(Builder b, Value value) {
    Value bits = LLVMBuildBitCast(b, value, integer_type(b, element_bits(LLVMTypeOf(value))), "");
    return LLVMBuildZExt(b, bits, integer_type(b, 64), "");
}

Value build_from_lane_bits(Builder b, Value bits, Type type) {
    return LLVMBuildBitCast(b, LLVMBuildTrunc(b, bits, integer_type(b, element_bits(type)), ""), type, "");
}
