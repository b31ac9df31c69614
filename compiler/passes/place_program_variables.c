// Moves the shared variables into the block that compiler/native/variables.c makes by the same layout.
#include "compiler/passes/place_program_variables.h"

#include "compiler/passes/primitive_calls.h"
#include "compiler/program/layout.h"

static LLVMValueRef build_shared_address(LLVMModuleRef module, LLVMBuilderRef builder, const Slot *slot) {
    LLVMValueRef block = build_pointer_field(builder, build_launch_pointer(module, builder),
                                             offsetof(WeftLaunch, variables), SPIR_GLOBAL);
    return LLVMBuildPointerCast(builder, build_byte_offset(builder, block, slot->offset), LLVMTypeOf(slot->variable),
                                "");
}

void place_program_variables(Job *job) {
    VariableLayout layout = layout_program_variables(job->module);
    move_variables(job->module, &layout, build_shared_address);
}
