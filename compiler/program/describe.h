// Tells the driver what it needs to know of a program before any kernel is compiled.
#pragma once

#include "compiler/program/symbols.h"
#include "contracts/compiler_protocol.h"

// Fills in the reply's kernels and the size of its variables, for a portable module that passed its checks.
void describe_executable(SymbolGraph *graph, CompilerReply *reply);

// The part of a description that says what the kernel's arguments are and where they lie.
void describe_arguments(Value kernel, KernelDescription *description);

// Zero if the kernel requires none.
uint32_t required_sub_group_size(Value kernel);
// For all that a kernel reaches: the size that it has on every processor, or zero if it takes the device's.
uint32_t fixed_sub_group_size(const ReachableSymbols *reach);
// OpenCL C has no attribute for this.
void require_sub_group_count(Value kernel, uint32_t count);
