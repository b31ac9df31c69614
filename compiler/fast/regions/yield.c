// Builds the IR for a yield to the driver's scheduler, and for reading that scheduler's flags.
#include "compiler/fast/regions/yield.h"

#include "compiler/job/primitives.h"

Value build_yield(Builder b, WeftYieldReason reason, Value detail, Value lanes, WeftProgramPoint at) {
    Value arguments[] = {constant32(b, reason), detail, lanes, constant64(b, (int64_t)at)};
    return build_call_by_name(b, YIELD_PRIMITIVE, integer_type(b, 64), arguments, COUNT_OF(arguments));
}

// The pointer is a private one, which lets the vectoriser read and write the scheduler's arrays a whole packet at a
// time.
Value build_scheduler(Builder b, Value worker) {
    return build_load(b, pointer_type(b, SPACE_PRIVATE), build_field(b, worker, offsetof(WeftWorker, scheduler)), 8);
}

Value build_scheduler_flag(Builder b, Value worker, size_t offset) {
    Value flag = build_field(b, build_scheduler(b, worker), (int64_t)offset);
    return LLVMBuildIsNotNull(b, build_load(b, integer_type(b, 32), flag, 4), "");
}

Value build_polling(Builder b, Value iterations) {
    return LLVMBuildSelect(b, LLVMBuildICmp(b, LLVMIntULT, iterations, constant64(b, WEFT_LONG_POLLING), ""),
                           constant32(b, WEFT_POLLING_BUSY), constant32(b, WEFT_POLLING_LONG), "");
}
