// Turns each call of YIELD_PRIMITIVE into a call of the driver's WeftScheduler.yield. The driver copies the group
// function's stack frame and must be told where that ends, so this can be done only once the regions have been inlined
// there.
#include "compiler/fast/groups/passes.h"
#include "compiler/fast/regions/yield.h"

static void lower_yield(Builder b, Value call, Value worker) {
    Type pointer = pointer_type(b, SPACE_PRIVATE);
    position_before(b, call);
    Value scheduler = build_scheduler(b, worker);
    Value arguments[] = {scheduler,        build_intrinsic_call(b, "llvm.addressofreturnaddress", pointer, NULL, 0),
                         operand(call, 0), operand(call, 1),
                         operand(call, 2), operand(call, 3)};
    Type types[COUNT_OF(arguments)];
    for (unsigned i = 0; i < COUNT_OF(arguments); i++) types[i] = LLVMTypeOf(arguments[i]);
    Value function = build_load(b, pointer, build_field(b, scheduler, offsetof(WeftScheduler, yield)), 8);
    replace_instruction(call, LLVMBuildCall2(b, LLVMFunctionType(LLVMTypeOf(call), types, COUNT_OF(types), false),
                                             function, arguments, COUNT_OF(arguments), ""));
}

void lower_yields(Job *job) {
    Value primitive = LLVMGetNamedFunction(job->module, YIELD_PRIMITIVE);
    if (!primitive) return;
    FOR_EACH_USE (use, primitive) lower_yield(job->builder, LLVMGetUser(use), LLVMGetParam(job->kernel, 1));
}
