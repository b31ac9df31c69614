// Moves the shared variables into the block that compiler/emit/variables.c makes by the same layout.

#include "compiler/job/primitive_calls.h"
#include "compiler/lower/passes.h"
#include "compiler/program/layout.h"

static Value build_shared_address(Builder b, const Slot *slot) {
    Value block = build_pointer_field(b, build_launch_pointer(b), offsetof(WeftLaunch, variables), SPACE_GLOBAL);
    return LLVMBuildPointerCast(b, build_field(b, block, slot->offset), LLVMTypeOf(slot->variable), "");
}

void place_program_variables(Job *job) {
    VariableLayout layout = layout_program_variables(job->module);
    move_variables(job->builder, &layout, build_shared_address);
}
