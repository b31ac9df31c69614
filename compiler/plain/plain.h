// The passes that compile a kernel for the plain executor, which runs each work-item on a fibre of its own. They
// neither optimise nor vectorise, so the kernel's functions stay as they were written. The head of each pass's file
// describes it, and pipeline/plain.c gives their order.
#pragma once

#include "compiler/ir/build.h"
#include "compiler/job/job.h"
#include "contracts/plain_abi.h"

void relax_alignment(Job *job);
void bypass_kernel_stub(Job *job);
void make_entry(Job *job);
void number_program_points(Job *job);
void mark_polls(Job *job);
void make_fibres_stoppable(Job *job);
void define_primitives(Job *job);
void size_stack(Job *job);

// running_item.c. Any pass before size_stack may use these.
// These build the address of the running WeftItem, and that of its WeftGroup.
Value build_item_pointer(Builder b);
Value build_group_pointer(Builder b);
// Calls the member of WeftPlainServices at that offset, with the work-item and then the arguments.
Value build_service_call(Builder b, size_t service, Type result, const Value *arguments, unsigned count);
// Puts the stack's size into all the code that those functions have built.
void fix_stack_size(Job *job, uint64_t size);
